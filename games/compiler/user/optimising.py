"""Optimises a user's kernel, in which most of the time would go on small, short-lived arrays.

numba allocates by calling into its C runtime, and counts references atomically. A user's kernel
shares nothing with other threads, so it gets plain versions of those calls, which LLVM can inline
and often remove. They keep the runtime's layout, so Python can still free what a kernel returns.
"""

import re
from typing import Any

from llvmlite import binding
from numba.core.compiler import Compiler
from numba.core.errors import TypingError

from games.compiler.linking import _KernelLibrary

REPLACED = re.compile(
    r"(\bcall\b[^@\n]*)@NRT_(incref|decref|MemInfo_alloc_aligned|MemInfo_alloc|MemInfo_data_fast)\("
)
DECLARED = {
    "malloc": "declare ptr @malloc(i64)",
    "free": "declare void @free(ptr)",
    "NRT_MemInfo_call_dtor": "declare void @NRT_MemInfo_call_dtor(ptr)",
}
RUNTIME = """
; The references, a destructor and its argument, the data and its size, and who frees it all.
%plain.owner = type { i64, ptr, ptr, ptr, i64, ptr }
@plain.allocator = internal constant { ptr, ptr, ptr, ptr } { ptr null, ptr null, ptr @free, ptr null }

define internal ptr @plain.MemInfo_alloc(i64 %size) alwaysinline {
  %total = add i64 %size, 48
  %owner = call ptr @malloc(i64 %total)
  %failed = icmp eq ptr %owner, null
  br i1 %failed, label %done, label %fill
fill:
  %data = getelementptr i8, ptr %owner, i64 48
  %a = insertvalue %plain.owner { i64 1, ptr null, ptr null, ptr null, i64 0, ptr @plain.allocator }, ptr %data, 3
  %b = insertvalue %plain.owner %a, i64 %size, 4
  store %plain.owner %b, ptr %owner
  br label %done
done:
  ret ptr %owner
}

define internal ptr @plain.MemInfo_alloc_aligned(i64 %size, i32 %wish) alwaysinline {
  %owner = call ptr @plain.MemInfo_alloc(i64 %size)
  ret ptr %owner
}

define internal ptr @plain.MemInfo_data_fast(ptr %owner) alwaysinline {
  %field = getelementptr %plain.owner, ptr %owner, i32 0, i32 3
  %data = load ptr, ptr %field
  ret ptr %data
}

define internal void @plain.incref(ptr %owner) alwaysinline {
  %unowned = icmp eq ptr %owner, null
  br i1 %unowned, label %done, label %count
count:
  %old = load i64, ptr %owner
  %new = add i64 %old, 1
  store i64 %new, ptr %owner
  br label %done
done:
  ret void
}

define internal void @plain.decref(ptr %owner) alwaysinline {
  %unowned = icmp eq ptr %owner, null
  br i1 %unowned, label %done, label %count
count:
  %old = load i64, ptr %owner
  %new = sub i64 %old, 1
  store i64 %new, ptr %owner
  %last = icmp eq i64 %new, 0
  br i1 %last, label %release, label %done
release:
  %field = getelementptr %plain.owner, ptr %owner, i32 0, i32 5
  %allocator = load ptr, ptr %field
  %plain = icmp eq ptr %allocator, @plain.allocator
  br i1 %plain, label %ours, label %numbas
ours:
  call void @free(ptr %owner)
  br label %done
numbas:
  call void @NRT_MemInfo_call_dtor(ptr %owner)
  br label %done
done:
  ret void
}
"""  # noqa: E501


class _UserLibrary(_KernelLibrary):
    _final_module: Any

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()  # This drops the counts that cancel, by numba's names.
        module = self._final_module
        for function in module.functions:  # Calling such a function would end the process.
            if function.is_declaration and function.name.startswith("_ZN"):
                raise TypingError("this recursion cannot be compiled")
        known = {function.name for function in module.functions}
        missing = [text for name, text in DECLARED.items() if name not in known]
        text = "\n".join([REPLACED.sub(r"\1@plain.\2(", str(module)), *missing, RUNTIME])
        self._final_module = binding.parse_assembly(text)
        self._final_module.name = module.name
        passes, builder = self._codegen._module_pass_manager(slp_vectorize=True)
        passes.run(self._final_module, builder)


class EntryPipeline(Compiler):
    """Compiles the kernel through which a user's function is called."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _UserLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
