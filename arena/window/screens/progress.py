"""A profile's progress in each game: its rating after every game, its results and its puzzles."""

import time
from functools import partial
from itertools import pairwise

import pygame

from arena.window.boards import CARDS
from arena.window.model.adaptive import SETTLING_GAMES, History
from arena.window.model.setup import HUMAN, LEVELS
from arena.window.screens import opening
from arena.window.screens.screen import Host
from arena.window.toolkit import paint
from arena.window.toolkit.layout import Box
from arena.window.toolkit.tabs import TabbedDialog
from arena.window.toolkit.ui import SMALL
from arena.window.toolkit.widgets import RADIUS
from arena.wording.numbers import counted

MOST_GAMES_DRAWN = 200
RESULTS = {1.0: "Won", 0.5: "Drew", 0.0: "Lost"}
SCORES = {1.0: "won", 0.5: "drawn", 0.0: "lost"}
UNRATED = (
    "Finish a game against a level or the adaptive opponent, from the ordinary start, and your "
    "rating is drawn here."
)


class ProgressView(TabbedDialog):
    """Lists each game that has a rating, and each of the home screen's that has none."""

    host: Host

    def __init__(self, host: Host, histories: dict[str, History], names: tuple[str, ...]) -> None:
        """`names` are those of the game to show first."""
        unrated = [card for card in CARDS if not histories.keys() & card.names]
        tabs = [(each.title, f"{each.ratings[-1]:.1f}") for each in histories.values()]
        tabs += [(card.title, "") for card in unrated]
        super().__init__(host, f"Progress: {host.store.profile.name}", tabs)
        self._histories = histories
        self._names = [(name,) for name in histories] + [card.names for card in unrated]
        self.turn_to(next((at for at, each in enumerate(self._names) if each[0] in names), 0))

    def body_height(self) -> float:
        return 440

    def draw_page(self, box: Box) -> None:
        ui, names = self.ui, self._names[self.current]
        history = self._histories.get(names[0])
        self._draw_figures(box.cut_top(84, 18), names, history)
        if history:
            self._draw_graph(box, history)
        else:
            ui.paragraph(UNRATED, box.centred(380, 64), ui.theme.muted, align="centre")

    def _draw_figures(self, box: Box, names: tuple[str, ...], history: History | None) -> None:
        ui, profile = self.ui, self.host.store.profile
        tally, due = profile.tally(names), len(profile.due(names, time.time()))
        learned = sum(each.is_learned for each in profile.problems.values() if each.name in names)
        rating, results = ("Rating", "None yet", ""), ("Rated games", "0", "")
        if history:
            now, settled = history.ratings[-1], history.ratings[SETTLING_GAMES:]
            best = f"Best {max(settled):.1f}" if settled else "Provisional"
            notes = history.ladder.likeness(round(now, 1)).capitalize(), best
            rating = ("Rating, as a level", f"{now:.1f}", "  ·  ".join(filter(None, notes)))
            words = (f"{history.count(score)} {verb}" for score, verb in SCORES.items())
            results = ("Rated games", str(len(history.games)), ", ".join(words))
        solved = f"{tally.solved} of {tally.tried}"
        puzzles = ("Puzzles solved at once", solved, f"{due} due, {learned} learned")
        for figure, place in zip((rating, results, puzzles), box.columns(3, 10), strict=True):
            ui.fill(place, ui.theme.raised, RADIUS)
            inside = place.inset(12, 9)
            ui.text(figure[0], inside.cut_top(17), ui.theme.muted, SMALL, bold=True)
            ui.text(figure[2], inside.cut_bottom(17), ui.theme.muted, SMALL)
            ui.text(figure[1], inside, size=22, bold=True)

    def _draw_graph(self, box: Box, history: History) -> None:
        """Each game is a dot: blue if it was won, and amber if it was lost."""
        ui, theme = self.ui, self.ui.theme
        first = max(len(history.games) - MOST_GAMES_DRAWN, 0)
        ratings, foot = history.ratings[first:], box.cut_bottom(20, 12)
        names = {level: history.ladder.described(level).capitalize() for level in LEVELS}
        width = max(ui.measure(name, SMALL) for name in names.values())
        labels, plot = box.cut_left(width + 2, 8), box.inset(6, 8)

        def height(rating: float) -> float:
            return plot.bottom - plot.height * (rating - LEVELS[0]) / (LEVELS[-1] - LEVELS[0])

        for level, name in names.items():
            ui.rule(Box(box.x, height(level), box.width, 1))
            row = Box(labels.x, height(level) - 9, labels.width, 18)
            ui.text(name, row, theme.muted, SMALL)
        step = plot.width / (len(ratings) - 1)
        points = [(plot.x + at * step, height(each)) for at, each in enumerate(ratings)]
        for start, end in pairwise((x * ui.scale, y * ui.scale) for x, y in points):
            pygame.draw.aaline(ui.surface, theme.link, start, end, ui.px(2))
        words = f"The rating over {counted(len(ratings) - 1, 'game')}. Click one to open it."
        for index, (x, y) in enumerate(points[1:], first):
            saved, (_, score) = history.games[index], history.results[index]
            column = Box(x - step / 2, box.y, min(step, box.right - x + step / 2), box.height)
            click = self.then(partial(opening.resume, self.host, saved))
            is_hovered = ui.region(f"game {index + 1}", column, click)
            if is_hovered:
                before, after = history.ratings[index : index + 2]
                opponent = saved.names[saved.seats[0] == HUMAN]
                words = f"{RESULTS[score]} against {opponent} on {saved.identity[:10]}"
                words += f"  ·  rating {after:.1f} ({after - before:+.1f})"
            size = ui.px(13 if is_hovered else min(max(step * 0.8, 4), 9))
            colour = {1.0: theme.link, 0.5: theme.muted}.get(score, theme.warning)
            ui.image(paint.disc(colour, size), Box(x, y, 0, 0))
        ui.text(words, foot, theme.muted, 13, align="centre")
