"""Runs a match or a tournament from its options to its reports."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

import games
from arena.grading.grades import examine, grade
from arena.submissions.intake import announce_problems, take_in
from arena.tournament.cluster import open_cluster
from arena.tournament.event import Event
from arena.tournament.field import Entrant, enter
from arena.tournament.folder import choose_folder, record_settings
from arena.tournament.openings import Book, list_openings
from arena.tournament.options import Options
from arena.tournament.pool import InProcessPool, ProcessPool, default_jobs
from arena.tournament.report import tracebacks, write_reports
from arena.tournament.schedule import Schedule, format_for
from arena.tournament.snapshot import Snapshot
from arena.tournament.store import open_store
from arena.tournament.summary import Summary, summarize
from arena.tournament.versions import Versions
from arena.workers import WorkerPool
from bots.outside.scratch import Scratch
from bots.players import build
from games.errors import InputError, unknown

Sequel = Callable[[Event, Callable[[], WorkerPool]], None]
"""Work that follows the games, and may use their pool."""

log = logging.getLogger(__name__)


def run(
    options: Options, file: Path | None = None, pool: WorkerPool | None = None, *, keep: bool = True
) -> Summary:
    """Play what is still unplayed, and write the reports. Ctrl-C gives an unfinished summary.

    If the options came from a `file`, their paths start from its folder. Without `keep`, nothing
    stays on the disk, and the summary holds the games.
    """
    home, source = Path.cwd(), file.name if file else None
    with chdir(file.parent if file else home), open_event(options, source, keep=keep) as event:
        folder = shown_folder(event, home)
        play_until_interrupted(event, pool, then=examine)
        summary = summarize(event, grades=grade(event))
        summary = replace(summary, folder=folder, tracebacks=tracebacks(event))
        if not keep:
            return replace(summary, records="".join(row["record"] for row in event.store.games()))
        write_reports(event, summary)
    return summary


def shown_folder(event: Event, home: Path) -> Path | None:
    """Say where an event's results go, if they are kept, and return that path from `home`."""
    if not event.is_kept:
        return None
    folder = event.store.folder.absolute()
    folder = folder.relative_to(home) if folder.is_relative_to(home) else folder
    log.info(f"Results go to {folder}")
    return folder


def play_until_interrupted(
    event: Event, pool: WorkerPool | None = None, then: Sequel | None = None
) -> None:
    """Play, and leave the event fit to be summed up even after Ctrl-C."""
    try:
        play(event, pool, then)
    except KeyboardInterrupt:
        event.is_finished = False
        if event.is_kept:
            log.warning("Interrupted. The same command goes on from here.")
    event.count_stored()
    for entrant in event.changed_entrants():
        log.warning(f"{entrant.name} changed during the run: run again to replay its games.")


@contextmanager
def open_event(
    options: Options,
    source: str | None = None,
    schedule: type[Schedule] | None = None,
    *,
    keep: bool = True,
) -> Iterator[Event]:
    """Check the options, copy the bots' files and open the folder. No game is played yet.

    `source` says where the field came from, if not from `options.bots`: without `out`, a run
    continues a folder whose sources are all among its own. `schedule` replaces the format's.
    Without `keep`, the folder is a temporary one.
    """
    with closing(Snapshot()) as snapshot, ExitStack() as stack:
        scratch = Scratch()
        stack.callback(scratch.remove)
        if not keep:
            options = replace(options, out=str(scratch.path / "results"))
        game = games.load(options.game)
        intake = take_in(options, game, scratch.path)
        announce_problems(intake, options)
        entrants = enter(
            intake.players, game, snapshot, trusted=options.trusted, private=intake.private
        )
        names = [each.name for each in entrants]
        schedule = schedule or format_for(options, len(entrants), game.is_puzzle)
        if options.anchor is not None and options.anchor not in names:
            raise unknown("anchor", options.anchor, names)
        listed = list_openings(game, options)
        sources = [source] if source else _sources(options, entrants)
        with open_store(choose_folder(options, sources, names)) as store:
            record_settings(store, options, sources, entrants)
            versions, book = Versions(store, entrants), Book(game, options, listed, store)
            yield Event(
                game,
                options,
                versions,
                schedule,
                store,
                book,
                snapshot,
                is_kept=keep,
                intake=intake,
            )


def play(event: Event, pool: WorkerPool | None = None, then: Sequel | None = None) -> None:
    """Play an event's unplayed games: in `pool`, or else where its options say."""
    with ExitStack() as stack:
        open_pool = cache(lambda: pool or _open_pool(event, stack))
        event.run(open_pool)
        if then is not None:
            then(event, open_pool)


def _sources(options: Options, entrants: list[Entrant]) -> list[str]:
    if options.format == "match":
        return [f"{place} {each.spec}" for place, each in enumerate(entrants)]
    return [
        Path(source).as_posix() if isinstance(source, str) else build(source).name
        for source in (*options.bots, *options.against)
    ]


def _open_pool(event: Event, stack: ExitStack) -> WorkerPool:
    options = event.options
    if stuck := [each.name for each in event.entrants if each.unpicklable is not None]:
        if options.cluster is not None:
            raise InputError(f"{stuck[0]} cannot be pickled, so it cannot play on a cluster")
        return stack.enter_context(closing(InProcessPool(len(event.entrants))))
    if options.cluster is not None:
        return stack.enter_context(closing(open_cluster(options.cluster, event)))
    fitting = default_jobs(event.entrants)
    pool = ProcessPool(options.jobs or fitting, fitting)
    stack.callback(pool.close)
    pool.start(event.schedule.total - event.stored)
    # Compiling here happens once, where the user can see it, and not in every worker.
    for entrant in event.entrants:
        if not entrant.is_outside:
            # Whatever fails here fails in the game too, where it is judged.
            with suppress(Exception), entrant.build() as bot:
                bot.prepare(event.game)
    # The reports need these, and the workers are still loading.
    for module in ("scipy.optimize", "arena.tournament.plots")[: 1 + event.is_kept]:
        import_module(module)
    return pool
