"""Who takes part: each bot's name, and a version that changes whenever its play could."""

import logging
import secrets
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bots
from arena.tournament.pickling import pickled, unpickled
from arena.tournament.snapshot import Snapshot, chain, with_options
from arena.version import code_version, digest
from bots.inside import InsideBot
from bots.outside import confinement
from bots.outside.engine import EngineBot
from bots.outside.own_files import existing_files
from bots.players import Player, build, is_in_memory, varied
from bots.python import PythonBot
from bots.spec import read
from games.game import Game
from games.plumbing.files import checksum
from games.plumbing.registry import error_line
from games.plumbing.spec import Spec, parse

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entrant:
    """One bot of the field. `files` are those known beforehand to decide its play."""

    name: str
    spec: str
    version: str
    frozen: str
    """The spec with which it plays, from the copies in a `Snapshot`."""
    files: tuple[str, ...] = ()
    threads: int = 1
    is_outside: bool = False
    """Whether it is, or plays through, a user's file or an outside engine."""
    is_inside: bool = False
    """Whether it is one of our searches, with the function of a user's file."""
    folder: str | None = None
    """The copy of a Python bot's own files."""
    in_place: tuple[tuple[str, str], ...] = ()
    """An engine's files, which are not copied, with their checksums."""
    is_in_memory: bool = False
    """Whether it is, or holds, an object from Python. `frozen` then names the file of a pickle."""
    unpicklable: Player | None = field(default=None, compare=False)
    """The player itself, if it cannot leave this process."""
    options: tuple[tuple[str, float], ...] = ()
    """Values that replace its own in one game."""

    def build(self) -> bots.Bot:
        """Return the bot, as it was when it entered."""
        player = self.unpicklable or self.frozen
        if self.is_in_memory and self.unpicklable is None:
            player = unpickled(Path(parse(self.frozen).arguments[0]))
        return build(varied(player, dict(self.options)) if self.options else player)


def enter(
    sources: Sequence[Player],
    game: Game,
    snapshot: Snapshot,
    *,
    trusted: bool = False,
    private: Collection[Path] = (),
) -> list[Entrant]:
    """Check, copy and name the bots. None may read what is `private` to another."""
    specs = [
        with_options(spec, game, trusted=True) if trusted and isinstance(spec, Spec) else spec
        for spec in (read(each) if isinstance(each, str) else each for each in sources)
    ]
    last_links = (chain(spec, game)[-1] for spec in specs if isinstance(spec, Spec))
    players = [bot for bot in last_links if isinstance(bot, PythonBot)]
    rivals = {*private, *(bot.file for bot in players)}
    entrants = [
        _entrant(spec, game, snapshot, rivals)
        if isinstance(spec, Spec) and not is_in_memory(spec)
        else _entrant_from_memory(spec, game, snapshot)
        for spec in specs
    ]
    if not confinement.is_available() and (loose := [b.name for b in players if not b.trusted]):
        verb = "runs" if len(loose) == 1 else "run"
        log.warning(f"{', '.join(loose)} {verb} with your rights: {confinement.CANNOT_CONFINE}.")
    named = zip(entrants, _distinct_names(entrants), strict=True)
    return [replace(each, name=name, version=digest(name, each.version)) for each, name in named]


def edited_files(entrant: Entrant, snapshot: Snapshot) -> list[Path]:
    """List those of a bot's files that are no longer what it entered with."""
    files = map(Path, entrant.files)
    copied = {file: copy for file in files if (copy := snapshot.bytes_of(file)) != file}
    return [f for f, copy in copied.items() if not f.is_file() or checksum(f) != checksum(copy)]


def _entrant(spec: Spec, game: Game, snapshot: Snapshot, rivals: Collection[Path]) -> Entrant:
    bot, *_ = links = chain(spec, game)
    bot.check(game)
    frozen, folder = snapshot.freeze(spec, game, rivals)
    player = links[-1]
    files = [*dict.fromkeys(file.absolute() for link in links for file in link.files())]
    if isinstance(player, PythonBot) and folder is not None:
        others = player.files()[1:]
        # A trusted bot may write the data that it names, and what it reads is noted as it plays.
        left_out = [
            file
            for file in others
            if not (folder / file.relative_to(player.top)).exists()
            or (player.trusted and file.suffix != ".py")
        ]
        files = [file for file in files if file not in left_out]
    in_place = player.files() if isinstance(player, EngineBot) else []
    # What is in a file matters, and not how its path was typed.
    anonymous = [(key, "file" if _is_path(key, value) else value) for key, value in _values(spec)]
    ours = None if bot.is_outside and not isinstance(bot, InsideBot) else code_version(game)
    threads = [value for key, value in _values(spec) if key.lower().endswith(".threads")]
    return Entrant(
        name=printable_name(bot.name) or spec.name,
        spec=str(spec),
        version=digest(anonymous, [checksum(snapshot.bytes_of(file)) for file in files], ours),
        frozen=str(frozen),
        files=tuple(map(str, files)),
        threads=max([1, *(count for count in threads if isinstance(count, int))]),
        is_outside=player.is_outside,
        is_inside=isinstance(player, InsideBot),
        folder=str(folder) if folder else None,
        in_place=tuple((str(file), checksum(file)) for file in in_place),
    )


def _is_path(key: str, value: object) -> bool:
    return key.endswith(".folder") or (isinstance(value, str) and bool(existing_files([value])))


def _entrant_from_memory(player: Player, game: Game, snapshot: Snapshot) -> Entrant:
    bot = build(player)
    bot.check(game)
    name, threads = printable_name(bot.name) or "bot", getattr(bot, "threads", 1)
    entrant = Entrant(
        name=name,
        spec=str(player) if isinstance(player, Spec) else f"<{name}>",
        version=secrets.token_hex(),  # Without a pickle, nothing shows that it is unchanged.
        frozen="",
        threads=max(threads, 1) if isinstance(threads, int) else 1,
        is_outside=bot.is_outside,
        is_in_memory=True,
    )
    try:
        packed = pickled(player)
    except Exception as error:  # An object may refuse in any way that it likes.
        log.warning(
            f"{name} cannot be copied to another process ({error_line(error)}), "
            "so the games are played in this one, one at a time."
        )
        return replace(entrant, unpicklable=player)
    return replace(
        entrant,
        version=digest(packed.digest, [*map(checksum, bot.files())], code_version(game)),
        frozen=str(Spec("pickle", (str(snapshot.keep(packed.data)),))),
    )


def printable_name(name: str) -> str:
    """Return a name as one line that any terminal or file can hold."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())


def _values(spec: Spec, place: str = "") -> Iterator[tuple[str, Any]]:
    """List every name and literal in a spec, however deeply nested, with where it stands."""
    yield place, spec.name
    arguments: Iterable[tuple[object, Any]] = enumerate(spec.arguments)
    for key, value in (*arguments, *sorted(spec.options.items())):
        if isinstance(value, Spec):
            yield from _values(value, f"{place}.{key}")
        else:
            yield f"{place}.{key}", value


def _distinct_names(entrants: Sequence[Entrant]) -> list[str]:
    """Tell namesakes apart by their files' folders, or failing that by number."""
    names: list[str] = []
    uses = Counter(each.name for each in entrants)
    for entrant in entrants:
        name = entrant.name
        namesakes = [each for each in entrants if each.name == name and each.files]
        folders = {Path(each.files[0]).parent.name for each in namesakes}
        if entrant.files and len(folders) > 1:
            name = f"{Path(entrant.files[0]).parent.name}/{name}"
        candidate, number = name, 1
        while candidate in names or (number > 1 and candidate in uses):
            number += 1
            candidate = f"{name} ({number})"
        names.append(candidate)
    return names
