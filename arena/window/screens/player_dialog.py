"""The dialog in which a side is given to a person, a level, a bot or a bot's file."""

from collections.abc import Callable
from functools import partial

from arena.window.model import import_engines
from arena.window.model.ladder import Ladder
from arena.window.model.setup import ADAPTIVE, HUMAN, LEVELS, level_of, level_spec, player_icon
from arena.window.screens.screen import Host, choose_file
from arena.window.toolkit import widgets
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import ListDialog, Prompt, Row
from arena.window.toolkit.layout import Box
from arena.window.toolkit.ui import SMALL
from arena.window.toolkit.widgets import RADIUS
from arena.window.workers import Task

SPEC_ADVICE = (
    'Any bot with its options, such as alphabeta(depth=4), mcts(rave=False) or uci("stockfish").'
)
NUDGES = {"←": -0.1, "→": 0.1}
PEOPLE = (
    (HUMAN, "Person", "You, or a friend beside you"),
    (ADAPTIVE, "Adaptive", "Picks a level to keep games even"),
)


class PlayerDialog(ListDialog):
    """The bots that suit the game are listed once they have been found, which takes a moment."""

    host: Host
    width = 650

    def __init__(
        self,
        host: Host,
        title: str,
        game: str,
        current: str,
        choose: Callable[[str], object],
        is_puzzle: bool,
    ) -> None:
        super().__init__(host, title, row_height=48)
        self.empty_text = "Finding the bots..."
        self._current, self._choose, self._is_puzzle = current, choose, is_puzzle
        self._ladder, self._level = Ladder.of(game), level_of(current)
        """Where the slider stands."""
        self.task = host.reader.submit(partial(_find_bots, game), self._list)

    def buttons(self) -> list[Action]:
        actions = [
            Action("Bot file...", "file-code", "F", self.then(self._browse)),
            Action("Type a bot...", "keyboard", "T", self.then(self._prompt)),
        ]
        if self._level not in (None, level_of(self._current)):
            take = partial(self._take, level_spec(self._level or 0))
            actions.append(Action(f"Use level {self._level:g}", "check", "Enter", take))
        return actions

    def key(self, key: str) -> None:
        quick = {"P": HUMAN, "A": ADAPTIVE} | {str(level): level_spec(level) for level in LEVELS}
        if key in quick and (key == "P" or not self._is_puzzle):
            self._take(quick[key])
        elif key in NUDGES and not self._is_puzzle:
            self._slide((self._level or LEVELS[0]) + NUDGES[key])
        else:
            super().key(key)

    def body_height(self) -> float:
        return 7 * 48 if self._is_puzzle else 220 + 4 * 48

    def draw_body(self, box: Box) -> None:
        ui, muted = self.ui, self.ui.theme.muted
        if not self._is_puzzle:
            for place, person in zip(box.cut_top(62, 14).columns(2, 10), PEOPLE, strict=True):
                self._draw_tile(place, *person)
            self._draw_levels(box.cut_top(112, 8))
            ui.text("Bots", box.cut_top(18, 6), muted, SMALL, bold=True)
        super().draw_body(box)

    def _draw_levels(self, box: Box) -> None:
        """A click takes a whole level at once. The slider under those picks the tenths."""
        ui, level, captions = self.ui, self._level, box.cut_top(18, 6)
        notes = [*map(self._ladder.likeness, LEVELS)]
        advice = "1 is for a child; 8 is the strongest"
        if any(notes):
            advice = "The lower levels play like people of these lichess ratings"
        title = "Level" if level is None else self._ladder.described(level).capitalize()
        ui.text(title, captions, ui.theme.muted, SMALL, bold=True)
        ui.text(advice, captions, ui.theme.muted, SMALL, align="right")
        chosen = next((at for at, each in enumerate(LEVELS) if each == level), -1)
        names, specs = [*map(str, LEVELS)], [*map(level_spec, LEVELS)]
        row = box.cut_top(52, 6)
        widgets.segments(ui, "Level", row, names, chosen, lambda at: self._take(specs[at]), notes)
        first, span = LEVELS[0], LEVELS[-1] - LEVELS[0]
        track = box.inset(3, 0).inset((box.width - 6) / len(LEVELS) / 2, 0)
        share = None if level is None else min(max((level - first) / span, 0), 1)
        widgets.slider(ui, "Level slider", track, share, lambda at: self._slide(first + at * span))

    def _slide(self, level: float) -> None:
        self._level, self.current = min(max(round(level, 1), LEVELS[0]), LEVELS[-1]), -1

    def _draw_tile(self, box: Box, spec: str, name: str, summary: str) -> None:
        ui, theme = self.ui, self.ui.theme
        hovered = ui.region(name, box, partial(self._take, spec))
        ui.fill(box, theme.hover if hovered else theme.raised, RADIUS)
        if spec == self._current:
            ui.outline(box, theme.accent, RADIUS, 2)
        inside = box.inset(12, 12)
        ui.icon(player_icon(spec), inside.cut_left(24, 10), theme.link, 22)
        ui.text(summary, inside.cut_bottom(18), theme.muted, SMALL)
        ui.text(name, inside, bold=True)

    def _list(self, found: list[tuple[str, str]]) -> None:
        self.empty_text = "No other bot suits this game."
        found.sort(key=lambda bot: (bot[0] != "best", bot[0] == "random"))
        for name, summary in found:
            aside = "current" if name == self._current else ""
            self.rows.append(Row(name, partial(self._choose, name), "cpu", summary, aside))

    def _take(self, spec: str) -> None:
        self.then(partial(self._choose, spec))()

    def _browse(self) -> None:
        choose_file(self.host, "Choose a bot", (".py",), lambda path: self._choose(str(path)))

    def _prompt(self) -> None:
        text = "" if self._current in (HUMAN, ADAPTIVE) else self._current
        self.host.open(Prompt(self.host, "Type a bot", SPEC_ADVICE, text, self._choose))


def _find_bots(game: str, task: Task) -> list[tuple[str, str]]:
    import_engines()
    from arena.window.model.loading import suitable_bots

    return suitable_bots(game)
