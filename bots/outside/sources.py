"""What a bot's Python files say, read without running them."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from bots.outside.entry_points import FUNCTIONS, WHOLE_BOT
from games.plumbing.files import stamp

ENTRY_POINTS = frozenset({WHOLE_BOT, *FUNCTIONS.values()})
SEEMS_DEFINED = re.compile(
    r"(?:def|import) +({0})\b|\b({0})(?= *[(=])".format("|".join(ENTRY_POINTS)).encode()
)
TEST_FILE = re.compile(r"tests?(_.*)?|.*_tests?|conftest", re.IGNORECASE)
LARGEST_SOURCE_BYTES = 2**22
"""A larger file is a table, and parsing it would take seconds."""


@dataclass(frozen=True)
class SourceFile:
    """The facts about one file."""

    imports: frozenset[str] = frozenset()
    """The first name of each module that it imports."""
    strings: frozenset[str] = frozenset()
    defines: frozenset[str] = frozenset()
    """The entry points among its names. A file that cannot be parsed has those that it seems to."""
    borrows: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The entry points that it imports, or `*`, by the module that they come from."""
    functions: Mapping[str, Mapping[str, object] | None] = field(default_factory=dict)
    """Each function's parameters that have defaults, or None if it takes any keyword."""


def read_source(file: Path) -> SourceFile:
    """Describe a file. It is read again only once it changes."""
    return _read(file, stamp(file))


def is_bot(file: Path, function: str = WHOLE_BOT) -> bool:
    """Say whether a file is a bot. It may take `function` from a helper, but not from another."""
    source = read_source(file)
    if function in source.defines or TEST_FILE.fullmatch(file.stem):
        return function in source.defines
    for module, names in source.borrows.items():
        lender = file.parent / f"{module.replace('.', '/')}.py"
        is_entrant = lender.parent == file.parent and not module.startswith("_")
        is_helper = not is_entrant and function in read_source(lender).defines
        if (is_helper and names & {function, "*"}) or (function in names and not lender.exists()):
            return True
    return False


@lru_cache(maxsize=1024)
def _read(file: Path, version: object) -> SourceFile:
    try:
        text = file.read_bytes()
    except OSError:
        return SourceFile()
    try:
        if len(text) > LARGEST_SOURCE_BYTES:
            raise MemoryError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # UTF-16 has a zero after each letter.
        found = SEEMS_DEFINED.findall(text.replace(b"\0", b""))
        return SourceFile(defines=frozenset(b"".join(each).decode() for each in found))
    modules, strings, defined = [], [], set()
    borrows: dict[str, frozenset[str]] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(module=str(module)):
                modules.append(module)
            case ast.ImportFrom(names=names):
                modules += [alias.name for alias in names]
            case ast.Constant(str(string)):
                strings.append(string)
    for node in _at_top_level(tree):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                defined.add(name)
            case ast.ImportFrom(module=str(module), names=names):
                taken = (ENTRY_POINTS | {"*"}) & {alias.asname or alias.name for alias in names}
                borrows[module] = borrows.get(module, taken) | taken
    tops = frozenset(module.partition(".")[0] for module in modules)
    functions = {each.name: _defaults(each) for each in tree.body if type(each) is ast.FunctionDef}
    return SourceFile(tops, frozenset(strings), ENTRY_POINTS & defined, borrows, functions)


def _defaults(function: ast.FunctionDef) -> dict[str, object] | None:
    """A default that is not a literal is given as None."""
    given = function.args
    pairs = [*zip(given.args[::-1], given.defaults[::-1], strict=False)][::-1]
    keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    defaults: dict[str, object] = {}
    for parameter, default in (*pairs, *keywords):
        defaults[parameter.arg] = None
        with suppress(ValueError, TypeError, RecursionError):
            defaults[parameter.arg] = default and ast.literal_eval(default)
    return None if given.kwarg else defaults


def _at_top_level(tree: ast.AST) -> Iterator[ast.AST]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)
