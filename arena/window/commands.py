"""All that can be done in a game, and when each thing can."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pygame

from arena.window import launch, saving
from arena.window.actions import Action
from arena.window.dialogs import confirm, menu
from arena.window.launch import Table
from arena.window.players import PlayerChooser
from arena.window.review import Review
from arena.window.setup import ADAPTIVE, HUMAN, SHUFFLES

if TYPE_CHECKING:
    from arena.window.play import Play

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)

BUTTONS = {
    "home": ("New game", "house", "N", "Go to the home screen"),
    "back": ("Back to the review", "corner-up-left", "B", ""),
    "first": ("First", "chevrons-left", "Home", "Go to the start"),
    "previous": ("Previous", "chevron-left", "←", "Go back a move"),
    "next": ("Next", "chevron-right", "→", "Go forward a move"),
    "last": ("Last", "chevrons-right", "End", "Go to the last move"),
    "branch": ("Play on from here", "git-branch", "G", ""),
    "undo": ("Take back", "undo-2", "U", ""),
    "hint": ("Hint", "lightbulb", "H", ""),
    "pass": ("Pass", "skip-forward", "P", ""),
    "resign": ("Resign", "flag", "X", ""),
    "rematch": ("Rematch", "rotate-cw", "R", "Rematch, with sides swapped"),
    "accept": ("Accept", "check", "Enter", "Accept the dead stones and the score"),
    "flip": ("Flip", "arrow-up-down", "F", "Flip the board"),
    "thinking": ("Thinking", "eye", "E", "Show or hide the thinking"),
    "review": ("Review", "chart-line", "V", "Review a finished game"),
    "mistake": ("Next mistake", "target", "J", "Go to the next mistake"),
    "again": ("Try again", "rotate-cw", "Enter", "Try again from before a mistake"),
    "shuffle": ("Shuffle", "shuffle", "R", ""),
    "restart": ("Restart", "rotate-cw", "A", "Start this shuffle again"),
    "solve": ("Solve", "wand-sparkles", "V", "Solve with a search"),
    "stop": ("Stop", "square", "X", "Stop the search and take over"),
    "pause": ("Pause", "pause", "Space", "Pause or resume the bots"),
    "step": ("Step", "step-forward", "S", "Let the bots play one move"),
    "slower": ("Slower", "turtle", "-", ""),
    "faster": ("Faster", "rabbit", "+", ""),
    "player 0": ("Change player", "users", "1", "Change the first player"),
    "player 1": ("Change player", "users", "2", "Change the second player"),
    "retry": ("Ask again", "rotate-cw", "Enter", "Ask a bot that failed again"),
    "replace": ("Replace it", "users", "C", "Replace a bot that failed"),
    "save": ("Save the game", "save", "Ctrl+S", ""),
    "copy": ("Copy the position", "copy", "Ctrl+C", ""),
}
"""Each action's label, icon, key and longer description."""

Offers = dict[str, tuple[Callable[[], object], object]]
"""What each action does, and something that is true when it can be done."""


class Commands:
    """The actions of one game's screen."""

    def __init__(self, screen: "Play") -> None:
        self.screen, self.app, self.session = screen, screen.app, screen.session

    def all(self) -> dict[str, Action]:
        is_puzzle = self.screen.game.is_puzzle
        offers = self._common() | (self._for_puzzles() if is_puzzle else self._for_two())
        actions = {
            name: Action(label, icon, key, offers[name][0], bool(offers[name][1]), description)
            for name, (label, icon, key, description) in BUTTONS.items()
            if name in offers
        }
        if self.session.is_paused:
            actions["pause"] = replace(actions["pause"], label="Resume", icon="play")
        for name, key in (("previous", ","), ("next", ".")) if is_puzzle else ():
            actions[name] = replace(actions[name], key=key)
        return actions

    def _common(self) -> Offers:
        screen, session, ply = self.screen, self.session, self.screen.ply
        is_past, is_watching = screen.cursor is not None, session.is_live and not session.people
        can_branch = (is_past or not session.is_live) and screen.shown.legal_moves()
        trouble = session.trouble
        offers: Offers = {
            "home": (self.app.go_home, True),
            "first": (partial(screen.go_to, 0), ply),
            "previous": (partial(screen.go_to, ply - 1), ply),
            "next": (partial(screen.go_to, ply + 1), is_past),
            "last": (partial(screen.go_to, len(screen.line.moves)), is_past),
            "branch": (self._branch, can_branch),
            "undo": (self._take_back, session.take_back_ply() is not None),
            "hint": (self._hint, screen.view.is_open),
            "pause": (self._pause, is_watching),
            "step": (session.step, is_watching),
            "slower": (partial(self._speed_up, -1), is_watching and session.speed > SPEEDS[0]),
            "faster": (partial(self._speed_up, 1), is_watching and session.speed < SPEEDS[-1]),
            "retry": (session.ask_again, session.trouble),
            "replace": (partial(self._change_player, trouble.player if trouble else 0), trouble),
            "save": (self._save, True),
            "copy": (self._copy, True),
        }
        if parent := session.table.parent:
            offers["back"] = (partial(self.app.load, "Loading the review", lambda: parent), True)
        return offers

    def _for_two(self) -> Offers:
        screen, session, review = self.screen, self.session, self.screen.review
        passes = screen.view.picker.passes
        is_over = session.result or session.table.record
        offers: Offers = {
            "resign": (self._resign, session.is_live and session.people),
            "rematch": (self._rematch, session.result and not session.table.record),
            "flip": (self._flip, True),
            "thinking": (self._toggle_thinking, not review),
            "review": (self._toggle_review, is_over and screen.line.moves),
            "mistake": (self._next_mistake, review and review.mistakes),
            "again": (self._try_again, screen.mistake),
            "player 0": (partial(self._change_player, 0), session.is_live),
            "player 1": (partial(self._change_player, 1), session.is_live),
        }
        if session.is_territorial:
            offers["accept"] = (session.accept_count, session.is_counting and session.count)
        if session.is_territorial or (passes and len(screen.view.picker.routes) > 1):
            offers["pass"] = (partial(screen.play, passes), screen.view.is_open and passes)
        return offers

    def _for_puzzles(self) -> Offers:
        session, app = self.session, self.app
        setup = replace(self.screen.setup, players=(HUMAN,))

        def shuffle(difficulty: str) -> None:
            app.begin(replace(setup, shuffle=difficulty, seed=None))

        return {
            "shuffle": (partial(menu, app, "Shuffle", [*SHUFFLES], setup.shuffle, shuffle), True),
            "restart": (partial(app.begin, setup, session.line.positions[0]), session.line.moves),
            "solve": (partial(self._change_player, 0), session.is_live and session.people),
            "stop": (
                partial(session.change_player, 0, HUMAN),
                session.is_live and not session.people,
            ),
        }

    def _take_back(self) -> None:
        self.session.take_back()
        self.screen.cursor = None

    def _hint(self) -> None:
        self.screen.hinted = self.screen.shown
        self.screen.analyst.hint(self.screen.shown)

    def _pause(self) -> None:
        self.session.is_paused = not self.session.is_paused

    def _speed_up(self, step: int) -> None:
        self.session.speed = SPEEDS[SPEEDS.index(self.session.speed) + step]

    def _flip(self) -> None:
        self.screen.near_player = 1 - self.screen.near_player

    def _toggle_thinking(self) -> None:
        settings, is_on = self.app.settings, not self.screen.shows_thinking
        if self.session.people and self.session.table.record is None:
            settings.thinking_when_playing = is_on
        else:
            settings.thinking_when_watching = is_on

    def _resign(self) -> None:
        session = self.session
        player = session.people[0] if len(session.people) == 1 else session.position.player
        text = f"{session.game.sides[1 - player]} will win the game."
        confirm(self.app, "Resign?", text, "Resign", partial(session.resign, player))

    def _rematch(self) -> None:
        setup, start = self.screen.setup, self.screen.line.positions[0]
        swapped = replace(setup, players=setup.players[::-1])
        self.app.begin(swapped, None if start == start.game.start() else start)

    def _change_player(self, player: int) -> None:
        game, current = self.screen.game, self.screen.setup.players[player]
        title = "Solve with which search?" if game.is_puzzle else f"Who plays {game.sides[player]}?"

        def choose(spec: str) -> None:
            self.session.change_player(player, spec)
            self.screen.cursor = None

        self.app.open(
            PlayerChooser(self.app, title, game.spec, current, choose, is_puzzle=game.is_puzzle)
        )

    def _branch(self) -> None:
        """Start a new game from the position that is shown. The old one stays as it is."""
        is_ours = self.session.table.record is None and not self.screen.game.is_puzzle
        self._begin_here(self.screen.setup.players if is_ours else self._person_to_move())

    def _try_again(self) -> None:
        self._begin_here(self._person_to_move())

    def _person_to_move(self) -> tuple[str, ...]:
        players, mover = self.screen.setup.players, self.screen.shown.player
        opponent = next((each for each in players if each != HUMAN), ADAPTIVE)
        return tuple(HUMAN if side == mover else opponent for side in range(len(players)))

    def _begin_here(self, players: tuple[str, ...]) -> None:
        screen = self.screen
        setup, position = replace(screen.setup, players=players), screen.shown
        parent = self.session.table.parent
        if screen.review:
            parent = replace(self.session.table, review=screen.review, cursor=screen.cursor)

        table, played = self.session.table, self.session.record()
        first_ply = table.first_ply if table.record is None else screen.ply - position.ply

        def build() -> Table:
            begun = launch.begin(self.app.store, setup, position)
            if table.study and table.record is None:
                table.study.record = table.study.with_side_line(played, first_ply)
            return replace(begun, parent=parent, study=table.study, first_ply=first_ply)

        self.app.load("Setting up the board", build)

    def _toggle_review(self) -> None:
        screen = self.screen
        screen.analyst.rest()
        screen.review = None if screen.review else Review(screen.line, self.session.board_value)
        if screen.review:
            screen.analyst.review(screen.review)

    def _next_mistake(self) -> None:
        plies = sorted(self.screen.review.mistakes) if self.screen.review else []
        self.screen.go_to(next((ply for ply in plies if ply > self.screen.ply), plies[0]))

    def _save(self) -> None:
        name = self.session.table.identity.rpartition("-")[0]
        saving.save(self.app, self.session.table, self.session.record(), name)

    def _copy(self) -> None:
        pygame.scrap.put_text(str(self.screen.shown))
        self.app.notify("The position is on the clipboard")
