"""What users need to put a function of their own inside a search, and to compare it with ours."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

from games.errors import InputError, quoted

if TYPE_CHECKING:
    from games.game import Game
    from games.position import Position

Function = TypeVar("Function", bound=Callable[..., Any])
OfPosition = Callable[["Position"], float]

observers: list[Callable[["OwnFunction"], None]] = []
"""Called with each of our evaluations and heuristics that is asked for."""


def compiled(function: Function) -> Function:
    """Compile a function of a position, on its first call. It gives the answers that it gave."""
    from games.compiler.user.function import Compiled

    return cast("Function", Compiled(function))


class OwnFunction(ABC):
    """One of our functions by its name. It gets ready for each game when it first meets it."""

    kind: str

    def __init__(self, name: str | PathLike[str]) -> None:
        if not isinstance(name, str | PathLike):
            raise InputError(f"bots.{self.kind} takes a name, not {quoted(name)}")
        self.__name__ = str(name)
        self._ready = _ByGame()
        for observer in observers:
            observer(self)

    @abstractmethod
    def _for_game(self, game: "Game") -> OfPosition: ...

    def __call__(self, position: "Position") -> float:
        game, ready = position.game, self._ready
        if game is not ready.game:
            if game not in ready.functions:
                ready.functions[game] = self._for_game(game)
            ready.game, ready.function = game, ready.functions[game]
        return ready.function(position)

    def __str__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"bots.{self.kind}({self.__name__!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.__name__,)

    @property
    def _numba_type_(self) -> NoReturn:
        raise InputError(f"compiled code cannot call {self!r}: leave out @bots.compiled")


class _ByGame(threading.local):
    """Each thread has its own, because a learned evaluation keeps notes between calls."""

    game: "Game | None" = None
    function: OfPosition

    def __init__(self) -> None:
        self.functions: dict[Game, OfPosition] = {}


class OwnHeuristic(OwnFunction):
    """One of a puzzle's own heuristics, such as `manhattan`, as a function of a position."""

    kind = "heuristic"

    def _for_game(self, game: "Game") -> OfPosition:
        from engines.puzzles.solver import function_of
        from games.puzzle import Puzzle

        if not isinstance(game, Puzzle):
            raise InputError(f"{self!r} is for puzzles: in {game.name}, use bots.evaluation")
        return function_of(game, game.heuristic_named(self.__name__))


class OwnEvaluation(OwnFunction):
    """`best`, `handwritten`, `material` or a file of weights, as a function of a position.

    It gives the mover's advantage, in the game's `evaluation_unit`.
    """

    kind = "evaluation"

    def __init__(self, name: str | PathLike[str]) -> None:
        from bots.evaluating import check_name

        super().__init__(name)
        check_name(self.__name__)

    def _for_game(self, game: "Game") -> OfPosition:
        from engines.evaluation.evaluator import Evaluator
        from engines.evaluation.function import function_of

        if game.is_puzzle:
            raise InputError(f"{self!r} is for two players: in {game.name}, use bots.heuristic")
        return function_of(Evaluator.named(game, self.__name__))


# These are no functions, which a compiled function would try to compile with itself.
heuristic, evaluation = OwnHeuristic, OwnEvaluation
