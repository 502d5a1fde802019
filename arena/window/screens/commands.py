"""The actions of a game's screen: their buttons and keys, and when each is enabled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from arena.window.boards.view import BoardView
from arena.window.model import markup
from arena.window.model.analyst import DEFAULT
from arena.window.model.controller import Controller
from arena.window.model.review import MOST_EFFORT, has_refutation
from arena.window.model.setup import HUMAN, SHUFFLES
from arena.window.screens import editor, saving
from arena.window.screens.move_box import MoveBox
from arena.window.screens.player_dialog import PlayerDialog
from arena.window.screens.screen import Host
from arena.window.toolkit.actions import Action
from arena.window.toolkit.dialogs import TextDialog, confirm, menu
from arena.window.toolkit.popup import Popup
from arena.wording.numbers import counted
from games.movetree import Node

MARKS = {
    "No mark": "",
    "!  Good move": "!",
    "!!  Brilliant move": "!!",
    "!?  Interesting move": "!?",
    "?!  Inaccuracy": "?!",
    "?  Mistake": "?",
    "??  Blunder": "??",
}
SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)

BUTTONS = {
    "home": ("New game", "house", "Ctrl+N", "Go to the home screen"),
    "back": ("Back to the review", "corner-up-left", "Ctrl+B", ""),
    "first": ("First", "chevrons-left", "Home", "Go to the start"),
    "previous": ("Previous", "chevron-left", "←", "Go back a move"),
    "next": ("Next", "chevron-right", "→", "Go forward a move"),
    "last": ("Last", "chevrons-right", "End", "Go to the last move"),
    "branch": ("Play on from here", "git-branch", "Ctrl+G", ""),
    "undo": ("Take back", "undo-2", "Ctrl+Z", ""),
    "hint": ("Hint", "lightbulb", "Ctrl+H", ""),
    "pass": ("Pass", "skip-forward", "Ctrl+P", ""),
    "resign": ("Resign", "flag", "Ctrl+X", ""),
    "draw": ("Draw", "handshake", "Ctrl+D", "Offer a draw"),
    "agree": ("Accept", "handshake", "Ctrl+Y", "Accept a draw"),
    "decline": ("Decline", "x", "Z", "Decline a draw"),
    "rematch": ("Rematch", "rotate-cw", "Ctrl+R", "Rematch, with sides swapped"),
    "accept": ("Accept", "check", "Enter", "Accept the dead stones and the score"),
    "flip": ("Flip", "arrow-up-down", "Ctrl+F", "Flip the board"),
    "thinking": ("Thinking", "eye", "Ctrl+E", "Show or hide the thinking"),
    "review": ("Review", "chart-line", "V", "Review a finished game"),
    "mistake": ("Next mistake", "target", "Ctrl+J", "Go to the next mistake"),
    "again": ("Try again", "rotate-cw", "Enter", "Try again from before a mistake"),
    "why": ("Show why", "eye", "Ctrl+W", "Step through the line that shows a mistake"),
    "onward": ("Go on", "chevron-right", "Ctrl+W", "Show the next move of that line"),
    "answer": ("Answer", "eye", "Ctrl+W", "Give up trying again, and see the answer"),
    "deeper": ("Deeper review", "zoom-in", "Z", "Review again, with four times the effort"),
    "analyst": ("Analyst", "cpu", "Ctrl+Y", "Choose the bot that analyses"),
    "type": ("Type a move", "text-cursor-input", "/", "Type a move, or ask the coach"),
    "explorer": ("Explorer", "search", "Ctrl+I", "See what a file of games played here"),
    "estimate": ("Territory", "grid-3x3", "Ctrl+T", "Estimate the territory and the score"),
    "comment": ("Comment", "message-square-text", ";", "Comment on this move"),
    "promote": ("Promote", "arrow-up-to-line", "Ctrl+↑", "Promote this side line"),
    "delete": ("Delete", "trash-2", "Delete", "Delete this move and all that follows"),
    "edit": ("Set up a position", "pencil", "Ctrl+K", ""),
    "shuffle": ("Shuffle", "shuffle", "Ctrl+U", ""),
    "restart": ("Restart", "rotate-cw", "Ctrl+A", "Start this shuffle again"),
    "solve": ("Solve", "wand-sparkles", "V", "Solve with a search"),
    "stop": ("Stop", "square", "X", "Stop the search and take over"),
    "pause": ("Pause", "pause", "Space", "Pause or resume the bots"),
    "step": ("Step", "step-forward", "S", "Let the bots play one move"),
    "slower": ("Slower", "turtle", "-", ""),
    "faster": ("Faster", "rabbit", "+", ""),
    "player 0": ("Change player", "users", "Ctrl+1", "Change the first player"),
    "player 1": ("Change player", "users", "Ctrl+2", "Change the second player"),
    "retry": ("Ask again", "rotate-cw", "Enter", "Ask a bot that failed again"),
    "replace": ("Replace it", "users", "C", "Replace a bot that failed"),
    "save": ("Save the game", "save", "Ctrl+S", ""),
    "lab": ("Search lab", "list-tree", "Ctrl+L", "Watch a search think about this position"),
    "copy": ("Copy the position", "copy", "Ctrl+C", ""),
}
"""Each action's label, icon, key and longer description. While a person may type, a key that could
begin a move or a sentence needs Ctrl. That is any digit, and any letter but V and Z."""
OF_PLAY = ("pause", "step", "slower", "faster", "stop", "retry", "replace", "resign", "accept")
"""An analysis board has no use for these, and its list of keys no room."""
PUZZLE_KEYS = {"previous": ",", "next": ".", "review": "Ctrl+R"}
"""In a puzzle the arrows slide tiles, and V solves."""

Handlers = dict[str, tuple[Callable[[], object], object]]
"""For each action: its function, and a value that is true when it is enabled."""


def _actions(handlers: Handlers) -> dict[str, Action]:
    return {
        name: Action(label, icon, key, handlers[name][0], bool(handlers[name][1]), description)
        for name, (label, icon, key, description) in BUTTONS.items()
        if name in handlers
    }


class Commands:
    """Builds the actions afresh for each frame, so that they always match the game."""

    def __init__(
        self, host: Host, controller: Controller, view: BoardView, move_box: MoveBox
    ) -> None:
        self.host, self.controller, self.view = host, controller, view
        self.session, self.navigator = controller.session, controller.navigator
        self._move_box = move_box

    def all(self) -> dict[str, Action]:
        is_puzzle = self.controller.game.is_puzzle
        handlers = self._common() | self._for_analysis() | self._for_review()
        handlers |= self._for_puzzles() if is_puzzle else self._for_two()
        for name in OF_PLAY if self.controller.is_exploring else ():
            handlers.pop(name, None)
        actions = _actions(handlers)
        if (parent := self.session.loaded.parent) and not parent.review:
            actions["back"] = replace(actions["back"], label="Back to the analysis")
        if self.session.is_paused:
            actions["pause"] = replace(actions["pause"], label="Resume", icon="play")
        for name, key in PUZZLE_KEYS.items() if is_puzzle else ():
            actions[name] = replace(actions[name], key=key)
        return actions

    def open_menu(self, node: Node) -> None:
        """Offer the edits for a move of the list."""
        navigator = self.navigator
        if not self.controller.is_exploring or self.controller.reviewer.hides_answer:
            return
        actions = _actions(self._edits(node))
        to_main_line = partial(navigator.promote, node, fully=True)
        can_be_main = actions["promote"].enabled and not navigator.is_played
        mark = partial(self._mark, node)
        choices = [
            actions["comment"],
            Action("Mark as good or bad", "target", "", mark, bool(node.move)),
            actions["promote"],
            Action("Make the main line", "check", "", to_main_line, can_be_main),
            replace(actions["delete"], label="Delete from here"),
        ]
        self.host.open(Popup(self.host, self._name(node), choices))

    def _common(self) -> Handlers:
        controller, session = self.controller, self.session
        can_go_back = self.navigator.node.parent if controller.is_exploring else controller.ply
        can_go_on = self.navigator.following if controller.is_exploring else controller.cursor
        is_past, is_watching = controller.cursor is not None, session.is_watched
        can_branch = (is_past or not session.is_live) and controller.shown.legal_moves()
        failure = session.failure
        handlers: Handlers = {
            "home": (self.host.go_home, True),
            "first": (controller.go_to_start, can_go_back),
            "previous": (partial(controller.step, -1), can_go_back),
            "next": (partial(controller.step, 1), can_go_on),
            "last": (partial(controller.go_to, len(controller.line.moves)), is_past),
            "branch": (self._play_on, can_branch),
            "undo": (controller.take_back, session.take_back_ply() is not None),
            "hint": (controller.reviewer.ask_for_hint, controller.can_move),
            "pause": (self._pause, is_watching),
            "step": (session.step, is_watching),
            "slower": (partial(self._speed_up, -1), is_watching and session.speed > SPEEDS[0]),
            "faster": (partial(self._speed_up, 1), is_watching and session.speed < SPEEDS[-1]),
            "retry": (session.ask_again, session.failure),
            "replace": (partial(self._change_player, failure.player if failure else 0), failure),
            "type": (self._move_box.open, True),
            "edit": (self._edit_position, True),
            "save": (partial(saving.save, self.host, controller), True),
            "copy": (self._copy, True),
            "lab": (self._open_lab, controller.shown.legal_moves()),
        }
        if parent := session.loaded.parent:
            go_back = partial(self.host.load, "Going back", lambda loader: parent)
            handlers["back"] = (go_back, True)
        return handlers

    def _for_analysis(self) -> Handlers:
        controller = self.controller
        if not controller.is_exploring:
            return {}
        return self._edits(self.navigator.node) | {"analyst": (self._change_analyst, True)}

    def _edits(self, node: Node) -> Handlers:
        navigator, is_seen = self.navigator, not self.controller.reviewer.hides_answer
        return {
            "comment": (partial(self._comment, node), is_seen),
            "promote": (partial(navigator.promote, node), is_seen and navigator.fork_of(node)),
            "delete": (partial(self._delete, node), is_seen and navigator.can_delete(node)),
        }

    def _for_review(self) -> Handlers:
        controller, review, reviewer = (
            self.controller,
            self.controller.review,
            self.controller.reviewer,
        )
        can_review = controller.is_exploring and controller.line.moves
        handlers: Handlers = {"review": (controller.toggle_review, can_review)}
        if review is None:
            return handlers
        mistake, attempt, lesson = reviewer.mistake, reviewer.attempt, reviewer.lesson
        show_why = partial(controller.show_line, bool(mistake and has_refutation(mistake)))
        return handlers | {
            "mistake": (reviewer.go_to_next_mistake, review.mistakes),
            "again": (reviewer.try_again, mistake),
            "why": (show_why, mistake and not (attempt or lesson)),
            "onward": (partial(controller.step, 1), lesson and self.navigator.following),
            "answer": (partial(controller.show_line, False), attempt),
            "deeper": (
                partial(reviewer.deepen, controller.analyst.spec),
                reviewer.effort < MOST_EFFORT,
            ),
        }

    def _for_two(self) -> Handlers:
        controller, session, passes = self.controller, self.session, self.view.legal.passes
        handlers: Handlers = {
            "resign": (self._resign, session.is_live and session.people),
            "rematch": (self._rematch, session.result and not session.loaded.record),
            "flip": (self.view.flip, True),
            "thinking": (controller.toggle_thinking, not controller.reviewer.hides_answer),
            "player 0": (partial(self._change_player, 0), session.is_live),
            "player 1": (partial(self._change_player, 1), session.is_live),
        }
        if controller.is_exploring:
            handlers["explorer"] = (controller.explorer.toggle, True)
        if session.game.scoring:
            handlers["accept"] = (session.accept_count, session.is_counting and session.count)
            handlers["estimate"] = (self._toggle_estimate, True)
        elif session.is_live:
            handlers["draw"] = (session.offer_draw, session.can_offer_draw)
        if session.draw_offer is not None and len(session.people) == 2:
            handlers["agree"] = (partial(session.answer_draw, True), True)
            handlers["decline"] = (partial(session.answer_draw, False), True)
        has_choice = len(self.view.routes) > 1 or controller.is_exploring
        if session.game.scoring or (passes and has_choice):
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

    def _change_analyst(self) -> None:
        controller, title = self.controller, "Analyse with which bot?"

        def choose(spec: str) -> None:
            controller.change_analyst(DEFAULT if spec == HUMAN else spec)

        game, current = controller.game.spec, controller.analyst.spec
        self.host.open(PlayerDialog(self.host, title, game, current, choose, True))

    def _toggle_estimate(self) -> None:
        self.controller.shows_estimate = not self.controller.shows_estimate

    def _name(self, node: Node) -> str:
        return self.controller.line.label(node) or "this position"

    def _comment(self, node: Node) -> None:
        words, accept = markup.own_words(node, self.controller.game), self.navigator.set_comment
        title = f"Comment on {self._name(node)}"
        self.host.open(TextDialog(self.host, title, words, partial(accept, node)))

    def _mark(self, node: Node) -> None:
        current = next(label for label, mark in MARKS.items() if mark == markup.mark_of(node))

        def choose(label: str) -> None:
            self.navigator.set_mark(node, MARKS[label])

        menu(self.host, f"Mark {self._name(node)}", [*MARKS], current, choose)

    def _delete(self, node: Node) -> None:
        """Delete from a move on. Ask first, if more than that bare move would be lost."""
        delete, nodes = partial(self.navigator.delete, node), [each for _, each in node.walk()]
        notes = sum(bool(markup.words_of(each, self.controller.game)) for each in nodes)
        if len(nodes) == 1 and not notes:
            delete()
            return
        lost = counted(sum(bool(each.move) for each in nodes), "move")
        lost += f" and {counted(notes, 'comment')}" if notes else ""
        text = f"{lost} will be deleted."
        confirm(self.host, f"Delete from {self._name(node)}?", text, "Delete", delete)

    def _edit_position(self) -> None:
        controller = self.controller
        editor.edit(self.host, controller.shown, controller.setup_for, self.view.board.flipped)

    def _play_on(self) -> None:
        self.host.load("Setting up the board", self.controller.play_on())

    def _open_lab(self) -> None:
        self.host.open_lab(self.controller.shown, self.view.orientation)

    def _copy(self) -> None:
        pygame.scrap.put_text(str(self.controller.shown))
        self.host.notify("The position is on the clipboard")
