"""The state of a game's screen: which position is shown, and what analysis goes with it."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from arena.review import Review
from arena.window.model import markup
from arena.window.model.analysis import Analysis
from arena.window.model.analyst import DEFAULT, Analyst
from arena.window.model.counting import Count, Estimate
from arena.window.model.explorer import Explorer
from arena.window.model.loading import LoadedGame, Loader
from arena.window.model.navigator import Navigator
from arena.window.model.openings import Openings
from arena.window.model.review import Reviewer
from arena.window.model.session import Session
from arena.window.model.setup import Setup
from arena.window.model.store import UNSAVED_FOLDER, Store, new_identity
from arena.window.workers import Background, Task
from engines.language.lexicon import lexicon_of
from games import formats
from games.formats.saving import in_place, new_file
from games.movetree import Node
from games.plumbing.files import replacing
from games.plumbing.folders import data_folder
from games.position import Position
from games.record import UNFINISHED, Record


class Premove(NamedTuple):
    """A move that waits for the opponent's reply in `position`."""

    position: Position
    move: str


class Controller:
    """Keeps the place in a `Session`'s game, and tells the analyst what to search."""

    def __init__(
        self, loaded: LoadedGame, workers: Background, store: Store, notify: Callable[[str], None]
    ) -> None:
        self.session = Session(loaded, workers, store, notify)
        self.game, self.line = self.session.game, loaded.line
        self._store, self._notify, self._show_error = store, notify, workers.show_error
        self.navigator = Navigator(self.line, is_played=loaded.record is None)
        self.reviewer = Reviewer(self.navigator, workers, notify)
        spec = store.settings.analysts.get(self.game.name, DEFAULT)
        self.analyst = Analyst(workers, self.game, spec, self._replace_analyst)
        self.explorer = Explorer(workers, self.game, store.settings)
        self.premove: Premove | None = None
        self.prefers_lines = False
        """Whether the analysis is shown in place of a review's graph."""
        self.shows_estimate = False
        self._sketch = Node(None)
        """Holds what is drawn during play, which lasts only until the next click or move."""
        self._estimate: Estimate | None = None
        self._estimating: tuple[Position, Task] | None = None
        self._name_opening: Callable[[Node], str] = lambda node: ""
        self._worker = workers.start("notes")
        self._worker.submit(lambda task: Openings(self.game), self._use_openings)
        self._worker.submit(lambda task: lexicon_of(self.game))
        if loaded.record:
            self.line.select_main_line()  # A game that was played on may have made it longer.
        if loaded.cursor:
            self.go_to(loaded.cursor)
        elif loaded.cursor == 0:
            self.go_to_start()
        if loaded.review and loaded.review.progress == 1:
            self.reviewer.adopt(loaded.review)
        elif loaded.review:
            self.reviewer.switch_on(spec)

    @property
    def cursor(self) -> Node | None:
        """The node that is shown, or None at the end of the game."""
        return self.navigator.cursor

    @property
    def ply(self) -> int:
        return self.navigator.ply

    @property
    def shown(self) -> Position:
        return self.navigator.position

    @property
    def is_exploring(self) -> bool:
        """Whether this is an analysis board, on which any move may be tried for either side."""
        return not (self.session.is_live or self.session.is_counting)

    @property
    def can_move(self) -> bool:
        """Whether a person may move in the position that is shown."""
        if self.is_exploring:
            return bool(self.shown.legal_moves())
        return self.cursor is None and self.session.is_persons_turn

    @property
    def can_premove(self) -> bool:
        session = self.session
        is_waiting = session.is_live and session.referee.bot_to_move is not None
        return is_waiting and bool(session.people) and self.cursor is None

    @property
    def review(self) -> Review | None:
        return self.reviewer.review if self.reviewer.is_on else None

    @property
    def shows_review(self) -> bool:
        """Whether the review's graph is shown. In a side line, the analysis takes its place."""
        reviewer = self.reviewer
        is_of_game = self.navigator.is_on_line and not self.prefers_lines
        return reviewer.is_on and (is_of_game or reviewer.hides_answer)

    @property
    def shows_thinking(self) -> bool:
        is_on = self.game.is_puzzle or getattr(self._store.settings, self._thinking_setting)
        return is_on and not self.shows_review

    @property
    def shows_explorer(self) -> bool:
        return self.explorer.is_on and self.is_exploring and not self.reviewer.hides_answer

    @property
    def _thinking_setting(self) -> str:
        is_playing = self.session.people and not self.is_exploring
        return "thinking_when_playing" if is_playing else "thinking_when_watching"

    @property
    def analysis(self) -> Analysis | None:
        """The analysis to show. On a person's turn it is still the bot's, of its last move."""
        latest = self.analyst.analysis
        if latest and latest.position is self.shown is self.analyst.position:
            return latest
        if self.game.is_puzzle:
            return self.session.analysis if self.navigator.is_on_line else None
        return self.session.analysis if self.cursor is None and not self.is_exploring else None

    @property
    def count(self) -> Count | None:
        """The game's count, if its last position is shown."""
        count = self.session.count
        return count if count and count.position is self.shown else None

    @property
    def value(self) -> float | None:
        """Player 0's expected result in the position that is shown, from -1 to 1."""
        if outcome := self.count.outcome if self.count else self.shown.outcome():
            return {0: 1.0, None: 0.0}.get(outcome.winner, -1.0)
        if self.review and self.shows_review:
            return self.review.values.get(self.ply)
        return self.analysis.value if self.analysis else None

    @property
    def estimate(self) -> Estimate | None:
        """Who should get each cell: by the analyst's network if it has one, or else by playouts."""
        analysis = self.analysis
        if not self.shows_estimate or self.count:
            return None
        if analysis and analysis.position is self.shown and analysis.estimate:
            return analysis.estimate
        return self._estimate if self._estimate and self._estimate.position is self.shown else None

    @property
    def opening(self) -> str:
        return self._name_opening(self.navigator.node)

    @property
    def shapes(self) -> list[markup.Shape]:
        """The arrows and circles of the position that is shown."""
        if self.reviewer.hides_answer:
            return markup.shapes_of(self._sketch, self.game)
        node = self.navigator.node if self.is_exploring else self._sketch
        return markup.shapes_of(node, self.game)

    def update(self) -> float:
        """Do what is due, and return the seconds until something next is."""
        wait = 0.0 if self._play_premove() else self.session.update()
        if self.can_move and self.premove:
            wait = 0
        if self._sketch.position is not self.shown:
            self.clear_sketch()
        self.reviewer.update()
        self._update_analyst()
        self._update_estimate()
        if self.shows_explorer:
            self.explorer.update(self.shown)
        return wait

    def close(self) -> None:
        self.reviewer.close()
        self._keep_unsaved()
        self.session.close()
        self.analyst.close()
        self.explorer.close()
        self._worker.finish()

    def go_to(self, ply: int) -> None:
        self.navigator.go_to(ply)

    def go_to_start(self) -> None:
        self.navigator.go(self.line.root if self.is_exploring else self.line.nodes[0])

    def step(self, plies: int) -> None:
        """Go forward or back. During play, that never leaves the game's own line."""
        if self.is_exploring:
            self.navigator.step(plies)
        else:
            self.go_to(self.ply + plies)

    def play(self, move: str) -> None:
        """Make a person's move: in the game, in a side line, as a second try, or as a premove."""
        attempt = self.reviewer.attempt
        if self.can_premove:
            self.premove = Premove(self.shown, move)
        elif not self.can_move:
            return
        elif not self.is_exploring:
            self.session.play(move)
        elif attempt and self.navigator.node is attempt.start:
            self.reviewer.try_move(move)
        else:
            self._seal()
            self.navigator.play(move)

    def show_line(self, is_refutation: bool) -> None:
        self._seal()
        self.reviewer.show_line(is_refutation)

    def toggle_shape(self, shape: markup.Shape) -> None:
        if self.is_exploring and not self.reviewer.hides_answer:
            self.navigator.toggle_shape(shape)
        else:
            markup.toggle_shape(self._sketch, self.game, shape)

    def clear_sketch(self) -> None:
        self._sketch = Node(self.shown)

    def take_back(self) -> None:
        self.reviewer.switch_off()
        self.session.take_back()
        self.navigator.cursor = self.premove = self.line.sealed = None

    def change_player(self, player: int, spec: str) -> None:
        self.session.change_player(player, spec)
        self.navigator.cursor = self.premove = None

    def change_analyst(self, spec: str) -> None:
        settings = self._store.settings
        settings.analysts = settings.analysts | {self.game.name: spec}
        self.analyst.use(spec)

    def toggle_thinking(self) -> None:
        if self.shows_review:
            self.prefers_lines = True
            setattr(self._store.settings, self._thinking_setting, True)
        elif self.review and self.navigator.is_on_line:
            self.prefers_lines = False
        else:
            setattr(self._store.settings, self._thinking_setting, not self.shows_thinking)

    def toggle_review(self) -> None:
        """Start or end the review. If the analysis is in front of it, bring it forward."""
        if not self.review:
            self.reviewer.switch_on(self.analyst.spec)
        elif self.shows_review:
            self.reviewer.switch_off()
        if self.review:
            self.prefers_lines = False
            self.go_to(self.ply)

    def record(self, *, is_in_place: bool = False) -> Record:
        """Return the game with its side lines and notes, as it should be written to a file.

        Moves that were played on from a file's game become its main line, except `is_in_place`.
        """
        loaded = self.session.loaded
        if loaded.study is None:
            return self.session.record()
        played = None if loaded.record else self.session.record()
        root = self.line.root if is_in_place or loaded.record else self.line.as_main_line()
        return loaded.study.with_tree(root, played)

    def setup_for(self, position: Position, keep_players: bool = False) -> Setup:
        """Choose the players of a new game from a position. The person takes the side to move."""
        loaded = self.session.loaded
        if not keep_players or loaded.record or self.game.is_puzzle:
            return loaded.setup.for_mover(position.player, len(self.game.sides))
        return loaded.setup

    def play_on(self) -> Callable[[Loader], LoadedGame]:
        """Return the slow work that loads a new game from the position that is shown."""
        loaded, position = self.session.loaded, self.shown
        setup = self.setup_for(position, keep_players=True)
        reviewed = replace(loaded, review=self.review, cursor=self.ply)
        parent = reviewed if self.review else loaded.parent
        self._seal()
        line = self.line.played_on(self.navigator.node, position) if loaded.study else None

        def load(loader: Loader) -> LoadedGame:
            begun = loader.begin(setup, position)
            return replace(begun, line=line or begun.line, parent=parent, study=loaded.study)

        return load

    def _seal(self) -> None:
        """Keep side lines from making a game longer that is over, or that is under review."""
        loaded = self.session.loaded
        is_open = loaded.record and loaded.study and loaded.study.record.result == UNFINISHED
        if self.is_exploring:
            self.line.sealed = None if is_open and not self.review else self.line.nodes[-1]

    def _play_premove(self) -> bool:
        premove, session = self.premove, self.session
        if premove is None or (session.position is premove.position and session.is_live):
            return False
        self.premove = None
        is_due = session.is_persons_turn and session.position.previous is premove.position
        if is_legal := is_due and premove.move in session.position.legal_moves():
            session.play(premove.move)
        return is_legal

    def _update_analyst(self) -> None:
        """Analyse the position that is shown, unless that would help a person against a bot."""
        session, shown = self.session, self.shown
        has_bot = len(session.people) < len(session.seats)
        is_contested = session.is_live and self.cursor is None and has_bot
        if self.game.is_puzzle:
            is_contested = session.is_live or bool(session.analysis and self.navigator.is_on_line)
        if is_contested or not (self.shows_thinking and shown.legal_moves()):
            self.analyst.cancel()
        elif self.analyst.position is not shown:
            self.analyst.analyse(shown)

    def _replace_analyst(self, error: Exception) -> None:
        if self.analyst.spec != DEFAULT:
            self.change_analyst(DEFAULT)
        self._show_error(error)

    def _update_estimate(self) -> None:
        shown, (position, task) = self.shown, self._estimating or (None, None)
        if self.shows_estimate and position is not shown:
            if task:
                task.cancel()
            done = partial(setattr, self, "_estimate")
            self._estimating = shown, self._worker.submit(lambda task: Estimate(shown), done)

    def _use_openings(self, openings: Openings) -> None:
        @lru_cache(1)
        def name(node: Node) -> str:
            return openings.name(node.position) if node.position else ""

        self._name_opening = name

    def _keep_unsaved(self) -> None:
        """Write side lines and notes that were not saved to a file in the data folder."""
        if not self.navigator.is_edited:
            return
        record, study = self.record(), self.session.loaded.study
        place, name = study and study.place, new_identity(self.game.name)
        self.navigator.is_edited = False

        def write(task: Task) -> None:
            path = data_folder(UNSAVED_FOLDER).absolute() / (name + formats.suffix(self.game))
            if place and place.path.parent == path.parent and place.is_in(place.path):
                path, draft = place.path, in_place(place, record)
            else:
                draft = new_file(path, record)
            if draft.data is not None:
                with replacing(path, encoding=None) as file:
                    file.write(draft.data)

        kept = "Your analysis is kept, under Your games"
        self._store.writer.submit(write, lambda nothing: self._notify(kept))
