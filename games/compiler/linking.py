"""Optimise each kernel once, as a whole program.

Left alone, numba optimises and assembles every helper on its own and again inside each caller,
which takes several times as long. It also leaves helpers as shared symbols whose names hold a
per-process counter, so kernels cached by different processes can call each other's helpers.
"""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _HelperLibrary(JITCodeLibrary):
    """Holds a helper as LLVM code that only ever gets linked into kernels."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _KernelLibrary(JITCodeLibrary):
    """Holds a kernel with private copies of its helpers."""

    def finalize(self) -> None:
        # The list grows as it is read. Callers come first, as the linker drops what is not called.
        for library in self._linking_libraries:
            if isinstance(library, _HelperLibrary):
                self._linking_libraries.extend(dict.fromkeys(library._linking_libraries))
        self._linking_libraries[:] = list(dict.fromkeys(self._linking_libraries[::-1]))[::-1]
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class HelperPipeline(Compiler):
    """Compiles a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class KernelPipeline(Compiler):
    """Compiles a function that Python calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
