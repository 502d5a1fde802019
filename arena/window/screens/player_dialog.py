"""The dialog in which a side is given to a person, a level, a bot or a bot's file."""

from collections.abc import Callable
from functools import partial

from arena.window.model import import_engines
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
        self.task = host.reader.submit(partial(_find_bots, game), self._list)

    def buttons(self) -> list[Action]:
        return [
            Action("Bot file...", "file-code", "F", self.then(self._browse)),
            Action("Type a bot...", "keyboard", "T", self.then(self._prompt)),
        ]

    def key(self, key: str) -> None:
        quick = {"P": HUMAN, "A": ADAPTIVE} | {str(level): level_spec(level) for level in LEVELS}
        if key in quick and (key == "P" or not self._is_puzzle):
            self._take(quick[key])
        else:
            super().key(key)

    def body_height(self) -> float:
        return 7 * 48 if self._is_puzzle else 184 + 5 * 48

    def draw_body(self, box: Box) -> None:
        ui, muted = self.ui, self.ui.theme.muted
        if not self._is_puzzle:
            for place, person in zip(box.cut_top(62, 14).columns(2, 10), PEOPLE, strict=True):
                self._draw_tile(place, *person)
            captions = box.cut_top(18, 6)
            ui.text("Level", captions, muted, SMALL, bold=True)
            ui.text("1 is for a child; 8 is the strongest", captions, muted, SMALL, align="right")
            chosen, names = (level_of(self._current) or 0) - 1, [str(each) for each in LEVELS]
            row, specs = box.cut_top(44, 16), [*map(level_spec, LEVELS)]
            widgets.segments(ui, "Level", row, names, chosen, lambda at: self._take(specs[at]))
            ui.text("Bots", box.cut_top(18, 6), muted, SMALL, bold=True)
        super().draw_body(box)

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
