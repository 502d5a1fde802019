"""A game in one Python file, which is run only when the user names it.

The game's spec is then its name, as for any other. So records, saved games and weights hold no
path, and cannot make anybody run a file. Other processes are sent the `GameFile` itself, so they
all play the same bytes, whatever happens to the file meanwhile.
"""

from __future__ import annotations

import hashlib
import linecache
import re
import sys
import traceback
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from games.errors import InputError, cause
from games.plumbing import registry
from games.plumbing.spec import Spec, parse

if TYPE_CHECKING:
    from games.game import Game

NAMES_A_FILE = re.compile(r"\s*(?P<path>.+?\.py)\s*(?P<options>\(.*\))?\s*", re.I | re.S)
IS_BOT = re.compile(rb"^(def choose\b|choose\s*=|from .* import .*\bchoose\b)", re.M)
HAS_CLASS = re.compile(rb"^class\s", re.M)

opened: dict[str, Game] = {}
"""The games that files have given this process, by spec and by name."""
_paths: set[str] = set()


@dataclass(frozen=True)
class GameFile:
    """A file as it was when it was read, and the options for its game, as in `(rows=5)`."""

    path: str
    code: bytes
    options: str = ""

    @staticmethod
    def named_by(text: str) -> GameFile | None:
        """Read the file that a text such as `my_game.py` or `my_game.py(rows=5)` names, if any."""
        if (found := NAMES_A_FILE.fullmatch(text)) is None:
            return None
        from games.plumbing.system import typed_path

        path, options = typed_path(found["path"]), str(parse(f"game{found['options'] or ''}"))
        try:
            return GameFile(str(path.absolute()), path.read_bytes(), options.removeprefix("game"))
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read the game {cause(error)}") from None

    @property
    def version(self) -> str:
        """A digest that any edit changes."""
        return hashlib.sha256(self.code + self.options.encode()).hexdigest()[:12]

    @property
    def is_game(self) -> bool:
        """Tell a game from a bot without running it, since a bot must only run confined."""
        return bool(HAS_CLASS.search(self.code)) and not IS_BOT.search(self.code)

    def open(self) -> Game:
        """Return the file's game, which `games.load` then knows by its name too."""
        game = _built(self)
        opened[game.spec] = opened[game.name] = game
        return game

    def with_options_of(self, spec: Spec) -> GameFile:
        return replace(self, options=str(spec).removeprefix(spec.name))

    def __repr__(self) -> str:
        return f"GameFile({self.path!r})"


@cache
def _built(file: GameFile) -> Game:
    from games.game_file import checks

    name = Path(file.path).name
    if not file.is_game:
        reason = "it is a bot" if IS_BOT.search(file.code) else "it has no class that extends Game"
        raise InputError(f"{name} defines no game: {reason}")
    try:
        kind = checks.game_class(_module(file.path, file.code))
        game: Game = replace(parse(f"game{file.options}"), name=name).build(kind)
        game.file = file
        checks.check_members(game)
        checks.check_functions(game)
        str(game.start())
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise blame(error) or InputError(f"{name}: {registry.error_line(error)}") from error
    return game


@cache
def _module(path: str, code: bytes) -> ModuleType:
    """Run a file, under a name of our own: its stem might be that of a library."""
    _paths.add(path)
    linecache.cache[path] = len(code), None, decode_source(code).splitlines(True), path
    compiled = compile(code, path, "exec", dont_inherit=True)
    module = ModuleType(f"game_file_{GameFile(path, code, path).version}")
    module.__file__, sys.modules[module.__name__] = path, module
    exec(compiled, vars(module))
    return module


def _is_game_file(path: str) -> bool:
    """numba writes some paths from the working folder."""
    return Path(path).resolve() in {Path(each).resolve() for each in _paths}


def blame(error: BaseException) -> InputError | None:
    """Restate an error in one line, if it arose in a game file's code or in compiling that."""
    if not _paths:
        return None
    from games.compiler import diagnosis

    if isinstance(error, SyntaxError) and error.filename in _paths:
        return InputError(diagnosis.on_line(error.filename, error.lineno or 1, error.msg))
    if diagnosis.users_line(error, _is_game_file):
        return InputError(diagnosis.explain(error, _is_game_file))
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        if (path := frame.f_code.co_filename) in _paths:
            return InputError(diagnosis.on_line(path, line, registry.error_line(error)))
    return None


registry.explainers.append(blame)
