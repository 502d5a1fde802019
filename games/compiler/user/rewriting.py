"""Rewrites the idioms of searches that numba cannot compile into ones that it can.

`max(f(x) for x in xs)` becomes `max([f(x) for x in xs])`, and `max(xs, key=f)` becomes
`_max([(f(x), x) for x in xs])`. So do their relatives, `sorted` and `list.sort` among them.
"""

import ast
import dis
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from games.compiler.fingerprint import nested_code

TAKE_ITEMS = {"sum", "max", "min", "any", "all", "sorted", "list"}


def _max(pairs: Any) -> Any:
    best = pairs[0]
    for pair in pairs:
        best = pair if pair[0] > best[0] else best
    return best[1]


def _min(pairs: Any) -> Any:
    best = pairs[0]
    for pair in pairs:
        best = pair if pair[0] < best[0] else best
    return best[1]


def _sorted(pairs: Any, reverse: bool = False) -> Any:
    """A merge sort, because Python keeps equal items in their order and numba does not."""
    width = 1
    while width < len(pairs):
        runs = pairs.copy()
        for start in range(0, len(pairs), 2 * width):
            middle, end = min(start + width, len(pairs)), min(start + 2 * width, len(pairs))
            left, right = start, middle
            for place in range(start, end):
                takes_right = left == middle
                if left < middle and right < end:
                    one, other = runs[left][0], runs[right][0]
                    takes_right = one < other if reverse else other < one
                pairs[place] = runs[right if takes_right else left]
                left, right = left + (not takes_right), right + takes_right
        width *= 2
    return [pair[1] for pair in pairs]


ADDED_GLOBALS: dict[str, Any] = {"<max>": _max, "<min>": _min, "<sorted>": _sorted, "<true>": True}
"""Globals for the rewritten code, under names that a user's cannot have."""


def rewritten(function: FunctionType) -> CodeType:
    """Return a function's code without those idioms, or unchanged if its source is not at hand."""
    code, file = function.__code__, function.__code__.co_filename
    names = {name for each in nested_code(code) for name in each.co_names}
    linecache.checkcache(file)
    source = "".join(linecache.getlines(file, function.__globals__))
    if not names & {*TAKE_ITEMS, "sort"} and ":=" not in source:
        return code
    try:
        tree = ast.parse(source)
        if _meaning(_found_in(tree, code)) != _meaning(code):
            return code  # The file has been edited since the function was defined.
    except (SyntaxError, StopIteration):
        return code
    own_names = {*function.__globals__, *code.co_varnames, *code.co_cellvars, *code.co_freevars}
    return _found_in(ast.fix_missing_locations(_Rewriter(own_names).visit(tree)), code)


def _found_in(tree: ast.Module, like: CodeType) -> CodeType:
    module = compile(tree, like.co_filename, "exec", dont_inherit=True)
    place = like.co_qualname, like.co_firstlineno
    return next(
        each for each in nested_code(module) if (each.co_qualname, each.co_firstlineno) == place
    )


def _meaning(code: CodeType) -> list[Any]:
    def operands() -> Iterator[Any]:
        for each in nested_code(code):
            for step in dis.get_instructions(each):
                if step.opcode not in dis.hasjrel and not isinstance(step.argval, CodeType | None):
                    yield step.argval

    return [*operands()]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, own_names: set[str]) -> None:
        self._built_in = TAKE_ITEMS - own_names

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(name) as items, "sort"), [], options) if (
                "key" in (each.arg for each in options) and "sorted" in self._built_in
            ):
                call = ast.Call(ast.Name("sorted", ast.Load()), [items], options)
                whole = ast.Subscript(ast.Name(name, ast.Load()), ast.Slice(), ast.Store())
                return self.generic_visit(ast.copy_location(ast.Assign([whole], call), node))
        return self.generic_visit(node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        """numba loses the value of `x := y` unless it comes from a branch."""
        self.generic_visit(node)
        node.value = ast.IfExp(ast.Name("<true>", ast.Load()), node.value, node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name), [items]) if name in self._built_in:
                if isinstance(items, ast.GeneratorExp):
                    items = node.args[0] = ast.ListComp(items.elt, items.generators)
                keys = [each.value for each in node.keywords if each.arg == "key"]
                if keys and f"<{name}>" in ADDED_GLOBALS:
                    node.func = ast.Name(f"<{name}>", ast.Load())
                    node.args = [_with_keys(items, keys[0])]
                    node.keywords = [each for each in node.keywords if each.arg != "key"]
        return node


def _with_keys(items: ast.expr, key: ast.expr) -> ast.expr:
    match key:
        case ast.Lambda(ast.arguments(args=[ast.arg(name)]), value):
            pass
        case _:
            name = "<item>"
            value = ast.Call(key, [ast.Name(name, ast.Load())], [])
    pair = ast.Tuple([value, ast.Name(name, ast.Load())], ast.Load())
    return ast.ListComp(pair, [ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)])
