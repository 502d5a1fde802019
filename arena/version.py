"""Tells whether two runs, or two machines, have the same code: if not, their games may differ."""

import hashlib
import inspect
from functools import cache
from pathlib import Path

from games.game import Game
from games.plumbing.files import checksum

ROOT = Path(__file__).parents[1]
DECIDING_FILES = (
    *("games/*.py", "games/compiler/**/*.py", "games/formats/*.py", "games/plumbing/*.py"),
    *(
        "games/batch/*.py",
        "games/drawing/*.py",
        "games/game_file/*.py",
        "games/motifs/*.py",
        "engines/**/*.py",
        "bots/*.py",
    ),
    *("assets/**/*.np[yz]", "assets/**/*.rules", "assets/*.toml"),
    *("arena/adjudication.py", "arena/clock.py", "arena/referee.py", "arena/tournament/play.py"),
)
"""All that can change a game between built-in bots, apart from that game's own package."""


def digest(*parts: object) -> str:
    """Return a short name for these values that is the same in every run."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def deciding_files(game: Game) -> set[Path]:
    """List the code and the assets through which a built-in bot plays `game`."""
    files = {file for pattern in DECIDING_FILES for file in ROOT.glob(pattern)}
    # A variant of a game takes its rules from the package of the class that it extends.
    for kind in type(game).__mro__:
        file = Path(inspect.getfile(kind)) if issubclass(kind, Game) else None
        if file is not None and file not in files and str(file) != (game.file and game.file.path):
            files |= {*file.parent.rglob("*.py")} if "." in kind.__module__ else {file}
    return files


@cache
def code_version(game: Game) -> str:
    """Digest the `deciding_files`, and a game's own file as it was read."""
    own = [game.file.version] if game.file else []
    return digest(sorted(map(checksum, deciding_files(game))) + own)
