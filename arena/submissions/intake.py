"""Turns the field as it was typed into players, and lists the submissions that cannot play."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import bots
from arena.submissions.reading import Submission, SubmissionReader
from arena.submissions.roster import read_roster, squeezed, with_roster
from arena.submissions.unpacking import archive_stem
from arena.tournament.field import printable_name
from arena.tournament.options import Options
from arena.tournament.snapshot import with_options
from bots.outside import confinement
from bots.outside.entry_points import FUNCTIONS, WHOLE_BOT, function_option
from bots.outside.sources import TEST_FILE, is_bot
from bots.players import Player
from bots.spec import read, registry
from games.errors import InputError, quoted
from games.game import Game
from games.plumbing.spec import Spec
from games.plumbing.system import typed_path

LONGEST_NAME = 200

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Intake:
    """`players` starts with the baselines. `submissions` has an item for each of them."""

    players: list[Player]
    submissions: list[Submission | None]
    rejected: list[Submission]
    private: set[Path]
    """Where submissions lie. An entrant may read none but its own."""


def take_in(options: Options, game: Game, scratch: Path, *, one_each: bool = False) -> Intake:
    """Read the field. With `one_each`, a folder or an archive is one student's, or an export."""
    search = _search(options.inside, game)
    function = FUNCTIONS[_option_of(search)] if search else WHOLE_BOT
    reader = SubmissionReader(scratch, function, options.entry)
    items: list[Player | Submission] = []
    for source in options.bots:
        items = _with_resubmissions(items, _items(source, reader, options, one_each=one_each))
    if options.roster is not None:
        handed_in = [_as_submission(each) for each in items]
        others = [each for each in handed_in if not isinstance(each, Submission)]
        listed = [each for each in handed_in if isinstance(each, Submission)]
        items = [*with_roster(listed, read_roster(typed_path(options.roster))), *others]
    items = [*_told_apart(items)]
    found = [each for each in items if isinstance(each, Submission)]
    playing = [each for each in items if not (isinstance(each, Submission) and each.problem)]
    players = [_player(each, search) for each in playing]
    if options.forbid_built_in:
        players = [
            with_options(each, game, forbid_built_in=True) if isinstance(each, Spec) else each
            for each in players
        ]
    baselines = [_baseline(each, search) for each in options.against]
    return Intake(
        [*baselines, *players],
        [each if isinstance(each, Submission) else None for each in (*baselines, *playing)],
        [each for each in found if each.problem],
        {path.resolve() for each in found for path in each.paths},
    )


def announce_problems(intake: Intake, options: Options) -> None:
    """Name the submissions that cannot play. If no others can, that is the user's to mend."""
    rejected = intake.rejected
    if rejected and len(intake.players) == len(options.against):
        others = f" (nor can {len(rejected) - 1} more)" * (len(rejected) > 1)
        raise InputError(f"{rejected[0].name} cannot be entered{others}: {rejected[0].problem}")
    loose = [] if options.is_graded else [each for each in rejected if _is_loose_file(each)]
    if loose:
        names = ", ".join(each.paths[0].name for each in loose)
        log.warning(f"Not entered, having no function choose of their own: {names}")
    for each in rejected:
        if each not in loose and not is_test(each):
            log.warning(f"{each.name} is not entered: {printable_name(each.problem or '')}.")


def is_test(submission: Submission) -> bool:
    """Say whether what was taken for a student's work is a test that lies among it."""
    return bool(submission.problem and not submission.id and TEST_FILE.fullmatch(submission.name))


def _is_loose_file(submission: Submission) -> bool:
    return not submission.id and [*(p.suffix.lower() for p in submission.paths[:1])] == [".py"]


def _search(text: str | None, game: Game) -> Spec | None:
    if text is None:
        return None
    spec = read(text)
    if _option_of(spec) in spec.options:
        raise InputError(f"--as {spec} must leave {_option_of(spec)}= to the entrants")
    bots.load(spec).check(game)
    return spec


def _option_of(search: Spec) -> str:
    if (option := function_option(registry.find(search.name))) is None:
        examples = "such as alphabeta or astar"
        raise InputError(f"--as needs a search that takes a function, {examples}, not {search}")
    return option


def _items(
    source: Player, reader: SubmissionReader, options: Options, *, one_each: bool
) -> Sequence[Player | Submission]:
    if not isinstance(source, str):
        return [source]
    if (path := _folder_or_archive(source)) is None:
        return [read(source)]
    if not (options.trusted or confinement.is_available()):
        raise InputError(
            f"{confinement.CANNOT_CONFINE}: add --trusted to run those in {quoted(source)} "
            "with your rights"
        )
    if one_each:
        return reader.read_own(path)
    found = reader.read_field(
        path, is_graded=options.is_graded, is_whole_field=len(options.bots) == 1
    )
    if path.is_dir() and not options.is_graded and all(each.problem for each in found):
        raise InputError(f"nothing in the folder {quoted(source)} can play: {found[0].problem}")
    return found


def _folder_or_archive(source: str) -> Path | None:
    if not source.strip() or source.strip().lower() in bots.names():
        return None
    try:
        if (path := typed_path(source)).is_dir() or archive_stem(path) is not None:
            return path
    except (OSError, ValueError):
        return None
    if source.endswith(("/", "\\")) or source.lower().endswith(".zip"):
        kind = "archive" if source.lower().endswith(".zip") else "folder"
        raise InputError(f"there is no {kind} {quoted(source)}")
    return None


def _as_submission(item: Player | Submission) -> Player | Submission:
    """Take a file that was named by itself for the work of the student whose name it has."""
    is_file = isinstance(item, Spec) and item.name == "python" and not item.options
    if isinstance(item, Spec) and is_file and [*map(type, item.arguments)] == [str]:
        file = typed_path(item.arguments[0])
        return Submission(file.stem, file=file, paths=(file,))
    return item


def _with_resubmissions(
    earlier: Sequence[Player | Submission], later: Sequence[Player | Submission]
) -> list[Player | Submission]:
    """Let work that comes later in the field replace what a course site had from that student."""
    items = [*earlier]
    exported = {at: e for at, e in enumerate(earlier) if isinstance(e, Submission) and e.id}
    for item in later:
        new = _as_submission(item)
        places = [at for at, old in exported.items() if _is_same_student(old, new)]
        if len(places) == 1 and isinstance(new, Submission):
            old = exported[places[0]]
            log.info(f"{old.name} has handed in again: the later work plays.")
            items[places[0]] = replace(new, name=old.name, id=old.id, paths=new.paths + old.paths)
        else:
            items.append(item)
    return items


def _is_same_student(old: Submission, new: Player | Submission) -> bool:
    if not isinstance(new, Submission):
        return False
    if new.id:
        return (new.id, new.name) == (old.id, old.name)
    return squeezed(new.name) in (squeezed(old.name), squeezed(old.id))


def _told_apart(items: Sequence[Player | Submission]) -> Iterator[Player | Submission]:
    """Give namesakes their ids, or else numbers. Files are told apart later, by their folders."""
    found = [each for each in items if isinstance(each, Submission)]
    uses = Counter(_name(each) for each in found)
    taken = {each.name for each in found if _keeps_its_files_name(each)}
    for item in items:
        if isinstance(item, Submission) and not _keeps_its_files_name(item):
            name = base = _name(item) + f" ({item.id})" * bool(item.id and uses[_name(item)] > 1)
            number = 1
            while name in taken:
                name = f"{base} ({(number := number + 1)})"
            taken.add(name)
            item = replace(item, name=name)
        yield item


def _name(submission: Submission) -> str:
    return printable_name(submission.name)[:LONGEST_NAME] or "unnamed"


def _keeps_its_files_name(submission: Submission) -> bool:
    file = submission.file
    return file is not None and submission.folder is None and submission.name == file.stem


def _player(item: Player | Submission, search: Spec | None) -> Player:
    if isinstance(item, Submission):
        options = {} if _keeps_its_files_name(item) else {"name": item.name}
        options |= {"folder": str(item.folder)} if item.folder else {}
        item = Spec("python", (str(item.file),), options)
    if search is None or not _is_plain_file(item):
        return item
    assert isinstance(item, Spec)
    given = {"name": bots.load(item).name, **item.options}
    path = given.pop("path", None) or item.arguments[0]
    options = {**search.options, **given, _option_of(search): path}
    return read(Spec(search.name, search.arguments, options))


def _baseline(player: Player, search: Spec | None) -> Player:
    """A baseline's file plays inside the search too, if it has the function for that."""
    if isinstance(player, str):
        if _folder_or_archive(player) is not None:
            raise InputError(f"a baseline is one bot: name a spec or a file, not {quoted(player)}")
        player = read(player)
    if search and isinstance(player, Spec) and _is_plain_file(player):
        [file, *_] = bots.load(player).files()
        return _player(player, search) if is_bot(file, FUNCTIONS[_option_of(search)]) else player
    return player


def _is_plain_file(player: Player) -> bool:
    return isinstance(player, Spec) and player.name == "python" and "inside" not in player.options
