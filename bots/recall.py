"""The bot that plays what scored well in a file of games, and leaves the rest to another."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from bots.files import paths
from bots.spec import load
from bots.wrapper import Wrapper
from engines.recall.memory import AssociativeMemory, Recollection, Tally
from engines.search import Choice, Limits, Search
from engines.tuning import tuning_for
from games.errors import InputError, cause, check_ranges
from games.game import Game
from games.motifs.words import listed
from games.plumbing.spec import Spec
from games.position import Position

CHECKER, CHECK = "alphabeta(endgames=False, memory=1)", Limits(nodes=1200)
"""The search that every recalled move must pass. In chess it sees about five plies."""
MOST_CHECKED = 2
MARGIN, WIDE_MARGIN = 0.1, 0.35
"""How much worse than the checker's own move a recalled one may look, in units of the game's
`evaluation_scale`. In chess these are 0.3 pawns, and the one pawn that a gambit costs."""
ENOUGH_GAMES = 5
"""So many games of the very position earn their move the wide margin."""
LEAST_SCORE = 1 / 3
"""Where every move has done worse than this, there is nothing to copy."""
GAMES_NAMED = 3


@dataclass(kw_only=True, eq=False)
class RecallBot(Wrapper):
    """Plays what scored well in the most similar positions of a file of games, or hands over."""

    games: str | None = field(default=None, kw_only=False)
    then: str | Spec = field(default="best", kw_only=False)
    distance: int = 4
    """On how many cells a stored position may differ. With 0, only the same position counts."""

    player_counts = (2,)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_ranges("recall", self, {"distance": (0, 64)})

    def inner_spec(self, game: Game) -> str | Spec:
        return self.then

    def files(self) -> list[Path]:
        return [*paths(self.games), *load(self.then).files()]

    def check(self, game: Game) -> None:
        super().check(game)
        self._memory_for(game)

    def set_up(self, game: Game) -> None:
        super().set_up(game)
        self._memory = self._memory_for(game)
        # Where playouts are the better judge, as in Go, alpha-beta can only count what is lost.
        counts = tuning_for(game).search != "alphabeta"
        self._checker = load(CHECKER, 0, eval="material" if counts else "best")
        self._checker.prepare(game)
        start = game.start()
        game.display_move(start, start.legal_moves()[0])  # No clock should count what it imports.

    def think(self, position: Position, search: Search) -> Choice:
        found = self._memory.recall(position, self.distance)
        if not (tallies := _promising(found)[:MOST_CHECKED]):
            return self.hand_over(position, search)
        best = self._checker.choose(position, CHECK)
        for tally in tallies:
            checked = best
            if tally.move != best.move:
                checked = self._checker.choose(position.restricted_to([tally.move]), CHECK)
            is_proven = found.is_same and tally.games >= ENOUGH_GAMES
            if _loss(position.game, checked, best) <= (WIDE_MARGIN if is_proven else MARGIN):
                why = _explanation(found, tally)
                return replace(checked, candidates=[], exact=None, resigns=False, explanation=why)
        choice = self.hand_over(position, search)
        if choice.move in (each.move for each in tallies):
            return choice
        shown = listed([position.game.display_move(position, each.move) for each in tallies])
        doubt = f"Recalled {shown}, but a short search finds better."
        return replace(choice, explanation=" ".join(filter(None, (doubt, choice.explanation))))

    def _memory_for(self, game: Game) -> AssociativeMemory:
        if self.games is None:
            raise InputError('recall needs a file of games, as in recall(games="games.pgn")')
        try:
            return AssociativeMemory.of(paths(self.games)[0], game)
        except OSError as error:
            raise InputError(f"recall cannot read {cause(error)}") from None


def _promising(found: Recollection) -> list[Tally]:
    """List the moves that took half of the points, or their share of them, the surest first."""
    position, tallies = found.position, found.tallies
    usual = sum(each.points for each in tallies) / max(len(found), 1)
    good = [each for each in tallies if each.score >= max(min(usual, 0.5), LEAST_SCORE)]
    if not found.is_same:  # No short search can tell that a pass comes too soon.
        good = [each for each in good if position.game.clicks(position, each.move)]
    return sorted(good, key=lambda each: -each.assured_score)


def _loss(game: Game, checked: Choice, best: Choice) -> float:
    """Compare evaluations, as a side that is far ahead could lose a piece at no cost in value."""
    if checked.score is None or best.score is None:
        is_slower = (best.mate or 0) > 0 and not 0 < (checked.mate or 0) <= (best.mate or 0)
        is_mated = (checked.mate or 0) < 0 <= (best.mate or 0)
        return 2 if is_slower or is_mated else (best.value or 0) - (checked.value or 0)
    return 100 * (best.score - checked.score) / game.evaluation_scale


def _explanation(found: Recollection, tally: Tally) -> str:
    position, recalled = found.position, found.playing(tally.move, GAMES_NAMED)
    shown, cells = position.game.display_move(position, tally.move), recalled[0].distance
    where = f"a similar position ({cells} or more cells differ)" if cells else "this position"
    counts = {"won": tally.wins, "drawn": tally.draws, "lost": tally.losses}
    counts["with no result"] = tally.games - sum(counts.values())
    ends = ", ".join(f"{count:,} {end}" for end, count in counts.items() if count)
    facts = (
        ", ".join(filter(None, (game.players, game.result.strip("*")))) for game, *_ in recalled
    )
    names = [
        f"game {each.game.number} ({about})".removesuffix(" ()")
        for each, about in zip(recalled, facts, strict=True)
    ]
    names += [f"{tally.games - len(names):,} more"] * (tally.games > len(names))
    source = f"{where} in {found.collection.path.name}"
    return f"Recalled {shown} from {source}: {ends}. See {listed(names)}."
