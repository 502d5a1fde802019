"""The actions of a game's screen: their buttons and keys, and when each is enabled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from arena.window.boards.view import BoardView
from arena.window.model.controller import Controller
from arena.window.model.setup import HUMAN, SHUFFLES
from arena.window.screens import saving
from arena.window.screens.player_dialog import PlayerDialog
from arena.window.screens.screen import Host
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import confirm, menu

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

Handlers = dict[str, tuple[Callable[[], object], object]]
"""For each action: its function, and a value that is true when it is enabled."""


class Commands:
    """Builds the actions afresh for each frame, so that they always match the game."""

    def __init__(self, host: Host, controller: Controller, view: BoardView) -> None:
        self.host, self.controller, self.view = host, controller, view
        self.session = controller.session

    def all(self) -> dict[str, Action]:
        is_puzzle = self.controller.game.is_puzzle
        handlers = self._common() | (self._for_puzzles() if is_puzzle else self._for_two())
        actions = {
            name: Action(label, icon, key, handlers[name][0], bool(handlers[name][1]), description)
            for name, (label, icon, key, description) in BUTTONS.items()
            if name in handlers
        }
        if self.session.is_paused:
            actions["pause"] = replace(actions["pause"], label="Resume", icon="play")
        for name, key in (("previous", ","), ("next", ".")) if is_puzzle else ():
            actions[name] = replace(actions[name], key=key)
        return actions

    def _common(self) -> Handlers:
        controller, session, ply = self.controller, self.session, self.controller.ply
        is_past, is_watching = controller.cursor is not None, session.is_watched
        can_branch = (is_past or not session.is_live) and controller.shown.legal_moves()
        failure = session.failure
        handlers: Handlers = {
            "home": (self.host.go_home, True),
            "first": (partial(controller.go_to, 0), ply),
            "previous": (partial(controller.go_to, ply - 1), ply),
            "next": (partial(controller.go_to, ply + 1), is_past),
            "last": (partial(controller.go_to, len(controller.line.moves)), is_past),
            "branch": (partial(self._play_on, keep_players=True), can_branch),
            "undo": (controller.take_back, session.take_back_ply() is not None),
            "hint": (controller.hint, controller.can_move),
            "pause": (self._pause, is_watching),
            "step": (session.step, is_watching),
            "slower": (partial(self._speed_up, -1), is_watching and session.speed > SPEEDS[0]),
            "faster": (partial(self._speed_up, 1), is_watching and session.speed < SPEEDS[-1]),
            "retry": (session.ask_again, session.failure),
            "replace": (partial(self._change_player, failure.player if failure else 0), failure),
            "save": (lambda: saving.save(self.host, session.loaded, session.record()), True),
            "copy": (self._copy, True),
        }
        if parent := session.loaded.parent:
            go_back = partial(self.host.load, "Loading the review", lambda loader: parent)
            handlers["back"] = (go_back, True)
        return handlers

    def _for_two(self) -> Handlers:
        controller, session, review = self.controller, self.session, self.controller.review
        passes = self.view.selection.passes
        is_over = session.result or session.loaded.record
        handlers: Handlers = {
            "resign": (self._resign, session.is_live and session.people),
            "rematch": (self._rematch, session.result and not session.loaded.record),
            "flip": (self.view.flip, True),
            "thinking": (controller.toggle_thinking, not review),
            "review": (controller.toggle_review, is_over and controller.line.moves),
            "mistake": (controller.go_to_next_mistake, review and review.mistakes),
            "again": (partial(self._play_on, keep_players=False), controller.mistake),
            "player 0": (partial(self._change_player, 0), session.is_live),
            "player 1": (partial(self._change_player, 1), session.is_live),
        }
        if session.game.scoring:
            handlers["accept"] = (session.accept_count, session.is_counting and session.count)
        if session.game.scoring or (passes and len(self.view.selection.routes) > 1):
            handlers["pass"] = (partial(self.view.on_move, passes), controller.can_move and passes)
        return handlers

    def _for_puzzles(self) -> Handlers:
        session, host = self.session, self.host
        setup = replace(self.session.loaded.setup, players=(HUMAN,))

        def shuffle(difficulty: str) -> None:
            host.begin(replace(setup, shuffle=difficulty, seed=None))

        return {
            "shuffle": (partial(menu, host, "Shuffle", [*SHUFFLES], setup.shuffle, shuffle), True),
            "restart": (partial(host.begin, setup, session.line.positions[0]), session.line.moves),
            "solve": (partial(self._change_player, 0), session.is_live and session.people),
            "stop": (partial(session.change_player, 0, HUMAN), session.is_watched),
        }

    def _pause(self) -> None:
        self.session.is_paused = not self.session.is_paused

    def _speed_up(self, step: int) -> None:
        self.session.speed = SPEEDS[SPEEDS.index(self.session.speed) + step]

    def _resign(self) -> None:
        session = self.session
        player = session.people[0] if len(session.people) == 1 else session.position.player
        text = f"{session.game.sides[1 - player]} will win the game."
        confirm(self.host, "Resign?", text, "Resign", partial(session.resign, player))

    def _rematch(self) -> None:
        setup, start = self.session.loaded.setup, self.controller.line.positions[0]
        swapped = replace(setup, players=setup.players[::-1])
        self.host.begin(swapped, None if start == start.game.start() else start)

    def _change_player(self, player: int) -> None:
        game, current = self.controller.game, self.session.loaded.setup.players[player]
        title = "Solve with which search?" if game.is_puzzle else f"Who plays {game.sides[player]}?"
        choose = partial(self.controller.change_player, player)
        self.host.open(PlayerDialog(self.host, title, game.spec, current, choose, game.is_puzzle))

    def _play_on(self, keep_players: bool) -> None:
        self.host.load("Setting up the board", self.controller.play_on(keep_players))

    def _copy(self) -> None:
        pygame.scrap.put_text(str(self.controller.shown))
        self.host.notify("The position is on the clipboard")
