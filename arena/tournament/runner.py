"""Runs a match or a tournament from its options to its reports."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

import bots
import games
from arena.tournament.cluster import open_cluster
from arena.tournament.event import Event
from arena.tournament.field import Entrant, enter
from arena.tournament.folder import choose_folder, record_settings
from arena.tournament.openings import Book, list_openings
from arena.tournament.options import Options
from arena.tournament.pool import ProcessPool, default_jobs
from arena.tournament.report import write_reports
from arena.tournament.schedule import Schedule, format_for
from arena.tournament.snapshot import Snapshot
from arena.tournament.store import open_store
from arena.tournament.summary import Summary, summarize
from arena.tournament.versions import Versions
from arena.workers import WorkerPool
from games.errors import unknown

log = logging.getLogger(__name__)


def run(options: Options, file: Path | None = None, pool: WorkerPool | None = None) -> Summary:
    """Play what is still unplayed, and write the reports. Ctrl-C gives an unfinished summary.

    If the options came from a `file`, their paths start from its folder.
    """
    home, source = Path.cwd(), file.name if file else None
    with chdir(file.parent if file else home), open_event(options, source) as event:
        folder = event.store.folder.absolute()
        folder = folder.relative_to(home) if folder.is_relative_to(home) else folder
        log.info(f"Results go to {folder}")
        try:
            play(event, pool)
        except KeyboardInterrupt:
            log.warning("Interrupted. The same command goes on from here.")
        event.count_stored()
        for entrant in event.changed_entrants():
            log.warning(f"{entrant.name} changed during the run: run again to replay its games.")
        summary = summarize(event)
        write_reports(event, summary)
    return replace(summary, folder=folder)


@contextmanager
def open_event(
    options: Options, source: str | None = None, schedule: type[Schedule] | None = None
) -> Iterator[Event]:
    """Check the options, copy the bots' files and open the folder. No game is played yet.

    `source` says where the field came from, if not from `options.bots`: without `out`, a run
    continues a folder whose sources are all among its own. `schedule` replaces the format's.
    """
    with closing(Snapshot()) as snapshot:
        game = games.load(options.game)
        entrants = enter(options.bots, game, snapshot, trusted=options.trusted)
        names = [each.name for each in entrants]
        schedule = schedule or format_for(options, len(entrants), game.is_puzzle)
        if options.anchor is not None and options.anchor not in names:
            raise unknown("anchor", options.anchor, names)
        listed = list_openings(game, options)
        sources = [source] if source else _sources(options, entrants)
        with open_store(choose_folder(options, sources, names)) as store:
            record_settings(store, options, sources, entrants)
            versions, book = Versions(store, entrants), Book(game, options, listed, store)
            yield Event(game, options, versions, schedule, store, book, snapshot)


def play(event: Event, pool: WorkerPool | None = None) -> None:
    """Play an event's unplayed games: in `pool`, or else where its options say."""
    with ExitStack() as stack:
        event.run(cache(lambda: pool or _open_pool(event, stack)))


def _sources(options: Options, entrants: list[Entrant]) -> list[str]:
    if options.format == "match":
        return [f"{place} {each.spec}" for place, each in enumerate(entrants)]
    return [Path(source).as_posix() for source in options.bots]


def _open_pool(event: Event, stack: ExitStack) -> WorkerPool:
    options = event.options
    if options.cluster is not None:
        return stack.enter_context(closing(open_cluster(options.cluster, event)))
    fitting = default_jobs(event.entrants)
    pool = ProcessPool(options.jobs or fitting, fitting)
    stack.callback(pool.close)
    pool.start(event.schedule.total - event.stored)
    # Compiling here happens once, where the user can see it, and not in every worker.
    for entrant in event.entrants:
        if not entrant.is_outside:
            with bots.load(entrant.frozen) as bot:
                bot.prepare(event.game)
    # The reports need these, and the workers are still loading.
    for module in ("scipy.optimize", "arena.tournament.plots"):
        import_module(module)
    return pool
