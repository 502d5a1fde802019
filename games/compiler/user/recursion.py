"""Lets a user's functions call each other, as the textbook's `max_value` and `min_value` do.

numba would look such a callee up while running, which a stored kernel cannot. It also compiles
the inner function on a guess at what the outer returns, and never checks: an integer is then read
from the bits of a float. Here a wrong guess is corrected, and the compiling begins again.
"""

from dataclasses import dataclass, field
from typing import Any

from numba.core import cgutils, imputils
from numba.core.errors import TypingError

from games.compiler.linking import HelperPipeline


@dataclass
class ReturnTypes:
    guessed: dict[str, set[Any]] = field(default_factory=dict)
    """By a function's symbol."""
    corrected: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    """By a function's place in the source, and its arguments' types."""
    first_error: Exception | None = None
    """A caller whose way out of its recursion fails to compile blames the recursion instead."""


class UserPipeline(HelperPipeline):
    def __init__(self, returns: ReturnTypes, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._returns = returns

    def compile_extra(self, function: Any) -> Any:
        returns = self._returns
        for caller in self.state.typingctx.callstack:
            if known := returns.corrected.get(_key(caller.func_id.code, caller.args)):
                caller.typeinfer.return_types_from_partial = lambda known=known: known
        self.state.targetctx.call_unresolved = self._call_by_name
        try:
            result = super().compile_extra(function)
        except Exception as error:
            returns.first_error = returns.first_error or error
            raise
        returned = result.signature.return_type
        if returns.guessed.get(result.fndesc.mangled_name, set()) - {returned}:
            returns.corrected[_key(function.__code__, self.state.args)] = returned
            raise TypingError("Can't unify return type of a recursion from the types: several")
        return result

    def _call_by_name(self, builder: Any, name: str, signature: Any, values: Any) -> Any:
        context, returned, kinds = self.state.targetctx, signature.return_type, signature.args
        self._returns.guessed.setdefault(name, set()).add(returned)
        convention = context.call_conv
        kind = convention.get_function_type(returned, kinds)
        callee = cgutils.get_or_insert_function(builder.module, kind, name)
        status, result = convention.call_function(builder, callee, returned, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return imputils.fix_returning_optional(context, builder, signature, status, result)


def _key(code: Any, arguments: Any) -> tuple[Any, ...]:
    return code.co_filename, code.co_firstlineno, code.co_qualname, *arguments
