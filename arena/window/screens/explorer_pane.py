"""Draws the explorer: the moves that a file's games played here, and those games."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from arena.window.model.controller import Controller
from arena.window.model.explorer import Finding
from arena.window.screens.opening import GAME_FILE_SUFFIXES
from arena.window.screens.screen import Host, choose_file
from arena.window.toolkit import widgets
from arena.window.toolkit.layout import Box
from arena.window.toolkit.theme import WHITE, Colour, is_light
from arena.window.toolkit.ui import SMALL
from arena.wording.numbers import counted
from engines.recall.collection import Collection
from engines.recall.memory import Recalled, Tally
from games.formats.saving import Place

if TYPE_CHECKING:
    from arena.window.model.loading import LoadedGame, Loader

TABS, ROW_HEIGHT, PADDING = ("Moves", "Games"), 24, 14
DRAW_COLOUR, DARK_INK = "#7d8390", "#1e2128"
INVITATION = "Drop a file of games on the window, or choose one, to see what was played here."


class ExplorerPane:
    """A click plays a move, or opens a game."""

    def __init__(
        self,
        host: Host,
        controller: Controller,
        colours: tuple[Colour, Colour],
        play: Callable[[str], object],
    ) -> None:
        self._host, self._ui, self._controller = host, host.ui, controller
        self._explorer, self._colours, self._play = controller.explorer, colours, play
        self._list_view = widgets.ScrollList("explorer", ROW_HEIGHT)
        self._tab = 0
        self._listed: object = None

    def draw(self, box: Box) -> None:
        ui, explorer, finding = self._ui, self._explorer, self._explorer.finding
        ui.rule(box)
        box = box.inset(PADDING, 0)
        top = box.cut_top(40).inset(0, 6)
        if finding:
            choose = partial(setattr, self, "_tab")
            widgets.segments(ui, "Explorer", top.cut_left(132, 10), TABS, self._tab, choose)
        else:
            ui.text("Explorer", top.cut_left(70, 10), bold=True)
        self._draw_file(top)
        if finding:
            self._draw_list(box, finding)
        elif explorer.problem:
            ui.paragraph(explorer.problem, box, ui.theme.warning, SMALL)
        elif explorer.path:
            words = "Reading the games. A large file is slow only the first time."
            ui.paragraph(words, box.cut_top(40), ui.theme.muted, SMALL)
            widgets.progress(ui, box.cut_top(4), None)
        else:
            ui.paragraph(INVITATION, box, ui.theme.muted, SMALL)

    def _draw_file(self, box: Box) -> None:
        ui, explorer = self._ui, self._explorer
        name = explorer.path.name if explorer.path else "Choose a file"
        place, title = box.cut_right(min(ui.measure(name, SMALL) + 40, box.width)), "Explore a file"
        choose = partial(choose_file, self._host, title, GAME_FILE_SUFFIXES, explorer.use)
        skipped = explorer.finding.recollection.collection.skipped if explorer.finding else 0
        tip = "Choose a file of games" + f". This has {skipped:,} that cannot be used" * bool(
            skipped
        )
        hovered = ui.region(title, place, choose, tip=tip)
        ui.fill(place, ui.theme.hover if hovered else ui.theme.raised, 6)
        inside = place.inset(8, 0)
        icon, ink = (
            ("triangle-alert", ui.theme.warning) if skipped else ("folder-open", ui.theme.muted)
        )
        ui.icon(icon, inside.cut_left(16, 6), ink, 15)
        ui.text(name, inside, size=SMALL)

    def _draw_list(self, box: Box, finding: Finding) -> None:
        ui, found = self._ui, finding.recollection
        ui.text(finding.summary, box.cut_top(18, 2), ui.theme.muted, SMALL)
        if self._listed != (listed := (id(finding), self._tab)):
            self._listed, self._list_view.offset = listed, 0
        is_current = found.position is self._controller.shown
        count = len(found) if self._tab else len(found.tallies)
        for index, row in self._list_view.rows(ui, box.inset(-4, 0), count):
            if self._tab:
                self._draw_game(row, found[index], finding)
            else:
                self._draw_move(row, found.tallies[index], finding, is_current=is_current)

    def _draw_move(self, row: Box, tally: Tally, finding: Finding, *, is_current: bool) -> None:
        ui, position = self._ui, finding.recollection.position
        label, mover = finding.labels[tally.move], position.game.sides[position.player]
        tip = f"{mover} won {tally.wins:,}, drew {tally.draws:,} and lost {tally.losses:,}"
        play = partial(self._play, tally.move) if is_current else None
        if ui.region(f"explore {label}", row, play, tip=tip):
            ui.fill(row, ui.theme.raised, 6)
        inside = row.inset(4, 0)
        ui.text(label, inside.cut_left(66), size=13, bold=True)
        ui.text(f"{tally.games:,}", inside.cut_left(46, 10), ui.theme.muted, SMALL, align="right")
        ends = (tally.wins, tally.draws, tally.losses)[:: -1 if position.player else 1]
        self._draw_bar(inside.inset(0, 4), ends)

    def _draw_bar(self, box: Box, ends: tuple[int, ...]) -> None:
        """Show the shares of the first player's wins, the draws, and the second player's wins."""
        ui, rest, games = self._ui, box.inset(0), sum(ends)
        if not games:
            ui.text("no result", box, ui.theme.muted, SMALL, align="centre")
            return
        colours = self._colours[0], DRAW_COLOUR, self._colours[1]
        for count, colour in zip(ends, colours, strict=True):
            part, share = rest.cut_left(box.width * count / games), f"{count / games:.0%}"
            with ui.clipped(part):
                ui.fill(box, colour, 4)
            if ui.measure(share, 11) + 2 <= part.width:
                ui.text(share, part, DARK_INK if is_light(colour) else WHITE, 11, align="centre")
        ui.outline(box, ui.theme.faint, 4)

    def _draw_game(self, row: Box, recalled: Recalled, finding: Finding) -> None:
        ui, game = self._ui, recalled.game
        off = f"{counted(recalled.distance, 'cell')} off" if recalled.distance else ""
        tip = "  ·  ".join(filter(None, (f"Game {game.number:,}", game.players, game.event, off)))
        show = partial(self._open, finding.recollection.collection, recalled)
        if ui.region(f"game {game.number}", row, show, tip=tip):
            ui.fill(row, ui.theme.raised, 6)
        inside = row.inset(4, 0)
        ui.text(finding.labels[recalled.move], inside.cut_left(58), size=13, bold=True)
        result = game.result.replace("1/2", "½")
        ui.text(result, inside.cut_right(32, 6), ui.theme.muted, SMALL, align="right")
        ui.text(game.title, inside, size=13)

    def _open(self, collection: Collection, recalled: Recalled) -> None:
        """Show a game at the position that was recalled, with the way back to this board."""
        controller = self._controller
        parent = replace(controller.session.loaded, review=controller.review, cursor=controller.ply)

        def build(loader: "Loader") -> "LoadedGame":
            record = collection.record(recalled.game)
            loaded = loader.view(record, Place(collection.path, recalled.game.number, record))
            return replace(loaded, cursor=recalled.ply, parent=parent)

        self._host.load("Loading the game", build)
