"""The state of a game's screen: which position is shown, and what analysis goes with it."""

from collections.abc import Callable
from dataclasses import replace

from arena.window.model.analysis import Analysis
from arena.window.model.analyst import Analyst
from arena.window.model.loading import LoadedGame, Loader
from arena.window.model.review import Mistake, Review
from arena.window.model.session import Session
from arena.window.model.setup import ADAPTIVE, HUMAN
from arena.window.model.store import Store
from arena.window.workers import Background
from games.position import Position


class Controller:
    """Keeps the place in a `Session`'s game, and tells the analyst what to search."""

    def __init__(
        self, loaded: LoadedGame, workers: Background, store: Store, notify: Callable[[str], None]
    ) -> None:
        self.session = Session(loaded, workers, store, notify)
        self.game, self.line, self._store = self.session.game, loaded.line, store
        self.analyst = Analyst(workers, self.game)
        self.cursor = loaded.cursor
        """The ply that is shown, or None to follow the game as it goes on."""
        self.review = loaded.review
        self.hinted: Position | None = None
        """The position for which a hint was asked."""
        if self.review:
            self.analyst.review(self.review)

    @property
    def ply(self) -> int:
        return len(self.line.moves) if self.cursor is None else self.cursor

    @property
    def shown(self) -> Position:
        return self.line.positions[self.ply]

    @property
    def can_move(self) -> bool:
        """Whether a person may move in the position that is shown."""
        return self.cursor is None and self.session.is_persons_turn

    @property
    def shows_thinking(self) -> bool:
        return self.game.is_puzzle or getattr(self._store.settings, self._thinking_setting)

    @property
    def _thinking_setting(self) -> str:
        is_playing = self.session.people and self.session.loaded.record is None
        return "thinking_when_playing" if is_playing else "thinking_when_watching"

    @property
    def mistake(self) -> Mistake | None:
        """The mistake that was made in the position that is shown."""
        return self.review.mistakes.get(self.ply) if self.review else None

    @property
    def analysis(self) -> Analysis | None:
        """The analysis to show. On a person's turn it is still the bot's, of its last move."""
        if self.review:
            return self.review.analyses.get(self.ply)
        latest = self.analyst.analysis
        if latest and latest.position is self.shown is self.analyst.position:
            return latest
        return self.session.analysis if self.cursor is None or self.game.is_puzzle else None

    @property
    def value(self) -> float | None:
        """Player 0's expected result in the position that is shown, from -1 to 1."""
        if self.cursor is None and not self.shown.legal_moves():
            return self.session.board_value
        return self.analysis.value if self.analysis else None

    def update(self) -> float:
        """Do what is due, and return the seconds until something next is."""
        wait = self.session.update()
        if self.cursor is not None:
            self.go_to(self.cursor)  # A take-back may have shortened the game.
        if self.review and not (self.session.result or self.session.loaded.record):
            self.toggle_review()
        self._update_analyst()
        return wait

    def close(self) -> None:
        self.session.close()
        self.analyst.close()

    def go_to(self, ply: int) -> None:
        self.cursor = None if ply >= len(self.line.moves) else max(ply, 0)

    def go_to_next_mistake(self) -> None:
        plies = sorted(self.review.mistakes) if self.review else []
        self.go_to(next((ply for ply in plies if ply > self.ply), plies[0]))

    def take_back(self) -> None:
        self.session.take_back()
        self.cursor = None

    def change_player(self, player: int, spec: str) -> None:
        self.session.change_player(player, spec)
        self.cursor = None

    def hint(self) -> None:
        self.hinted = self.shown
        self.analyst.hint(self.shown)

    def toggle_thinking(self) -> None:
        setattr(self._store.settings, self._thinking_setting, not self.shows_thinking)

    def toggle_review(self) -> None:
        self.analyst.cancel()
        self.review = None if self.review else Review(self.line, self.session.board_value)
        if self.review:
            self.analyst.review(self.review)

    def play_on(self, keep_players: bool) -> Callable[[Loader], LoadedGame]:
        """Return the slow work that loads a new game from the position that is shown.

        The person takes the side to move, unless this is a game of theirs and `keep_players`.
        """
        loaded, position, played = self.session.loaded, self.shown, self.session.record()
        players = loaded.setup.players
        if not keep_players or loaded.record or self.game.is_puzzle:
            other = next((each for each in players if each != HUMAN), ADAPTIVE)
            players = tuple(HUMAN if at == position.player else other for at in range(len(players)))
        reviewed = replace(loaded, review=self.review, cursor=self.cursor)
        parent = reviewed if self.review else loaded.parent
        first_ply = loaded.first_ply if loaded.record is None else self.ply - position.ply

        def load(loader: Loader) -> LoadedGame:
            begun = loader.begin(replace(loaded.setup, players=players), position)
            if loaded.study and loaded.record is None:
                loaded.study.record = loaded.study.with_side_line(played, first_ply)
            return replace(begun, parent=parent, study=loaded.study, first_ply=first_ply)

        return load

    def _update_analyst(self) -> None:
        """Analyse the position that is shown, unless that would help a person against a bot."""
        session, shown = self.session, self.shown
        if self.review or self.analyst.position is shown is self.hinted:
            return
        has_bot = len(session.people) < len(session.seats)
        is_contested = session.is_live and self.cursor is None and has_bot
        wanted = self.shows_thinking and not (is_contested or self.game.is_puzzle)
        self.hinted = None
        if not (wanted and shown.legal_moves()):
            self.analyst.cancel()
        elif self.analyst.position is not shown:
            self.analyst.analyse(shown)
