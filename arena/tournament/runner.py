"""Runs a match or a tournament from its options to its reports."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cache
from importlib import import_module
from pathlib import Path

import bots
import games
from arena.tournament.event import Event
from arena.tournament.field import Entrant, edited_files, enter
from arena.tournament.folder import choose_folder, move_in
from arena.tournament.openings import Book, list_openings
from arena.tournament.options import Options
from arena.tournament.pool import LocalPool, Pool, default_jobs
from arena.tournament.report import write_reports
from arena.tournament.schedule import format_for
from arena.tournament.snapshot import Snapshot
from arena.tournament.store import open_store
from arena.tournament.summary import Summary, summarize
from arena.tournament.versions import Versions
from games.errors import unknown


class Watcher:
    """Hears how a run goes. This one does nothing about it."""

    def begin(self, event: Event) -> None:
        """The folder is open, and no game has been counted yet."""

    def tick(self, event: Event) -> None:
        """A game has ended, or a moment has passed."""

    def warn(self, text: str) -> None:
        """Something needs the user's attention, though the run goes on."""


def run(
    options: Options,
    watcher: Watcher | None = None,
    sources: Sequence[str] | None = None,
    pool: Pool | None = None,
) -> Summary:
    """Play what is still unplayed, and write the reports. Ctrl-C gives an unfinished summary.

    `sources` say where the field came from, if not from `options.bots`: without `out`, a run
    continues a folder whose sources are all among its own. `pool` is where to play, if not
    where the options say.
    """
    with closing(Snapshot()) as snapshot:
        return _run(options, watcher or Watcher(), sources, pool, snapshot)


def _run(
    options: Options,
    watcher: Watcher,
    sources: Sequence[str] | None,
    pool: Pool | None,
    snapshot: Snapshot,
) -> Summary:
    game = games.load(options.game)
    entrants = enter(options.bots, game, snapshot, watcher.warn, trusted=options.trusted)
    names = [each.name for each in entrants]
    kind = format_for(options, len(entrants), game.is_puzzle)
    if options.anchor is not None and options.anchor not in names:
        raise unknown("anchor", options.anchor, names)
    listed = list_openings(game, options)
    sources = list(sources or _sources(options, entrants))
    with open_store(choose_folder(options, sources, names)) as store:
        move_in(store, options, sources, entrants)
        versions, book = Versions(store, entrants), Book(game, options, listed, store)
        event = Event(game, options, versions, kind, store, book, snapshot.root)
        watcher.begin(event)
        with ExitStack() as stack:
            open_pool = cache(lambda: pool or _open_pool(event, stack))
            try:
                event.run(open_pool, lambda: watcher.tick(event), watcher.warn)
            except KeyboardInterrupt:
                watcher.warn("Interrupted. The same command goes on from here.")
        event.count_stored()
        for entrant in event.entrants:
            if event.played and (edited_files(entrant, snapshot) or versions.unsteady(entrant)):
                watcher.warn(
                    f"{entrant.name} changed during the run: run again to replay its games."
                )
        summary = summarize(event)
        write_reports(event, summary)
        return summary


def _sources(options: Options, entrants: list[Entrant]) -> list[str]:
    if options.format == "match":
        return [f"{place} {each.spec}" for place, each in enumerate(entrants)]
    return [Path(source).as_posix() for source in options.bots]


def _open_pool(event: Event, stack: ExitStack) -> Pool:
    options = event.options
    if options.cluster is not None:
        from arena.tournament.cluster import ClusterPool

        cluster = ClusterPool(
            options.cluster, event.entrants, event.snapshot, event.game.spec, options.jobs
        )
        stack.callback(cluster.close)
        return cluster
    fitting = default_jobs(event.entrants)
    pool = LocalPool(options.jobs or fitting, fitting)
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
