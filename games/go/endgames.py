"""Half-point endgames whose winning moves are proven, for benchmarks.

A search of Go to the last pass is hopeless, because a player can always fill an eye and play on.
But stones that touch two one-point eyes can never be taken (Benson's rule, in its simplest
form), so a player who holds enough of them and their eyes has won. Proofs end there.
"""

import math
import random
from collections.abc import Iterator
from contextlib import suppress

from games.errors import InputError
from games.game import Game
from games.position import Position

PASS = "pass"
MOST_FRUITLESS_TRIES = 5000
TRIAL_GAMES = 6
PROOF_PLIES = 4
DIGITS = {mark: str.maketrans({each: str(int(each == mark)) for each in "XO./"}) for mark in "XO."}


class Endgames:
    """Works on sets of points as integers, with a spare bit between one row and the next."""

    def __init__(self, game: Game, size: int, komi: float) -> None:
        self._game, self._size, self._komi = game, size, komi
        self._rows = [[1 << (size + 1) * row + x for x in range(size)] for row in range(size)]
        start = game.start()
        self._bits = {
            move: self._rows[row][column]
            for move in start.legal_moves()
            for row, column in game.clicks(start, move)
        }
        self._board = sum(self._bits.values())
        self._surveys: dict[int, tuple[int | None, int]] = {}

    def problems(self, seed: int) -> Iterator[tuple[Position, list[str]]]:
        """Yield positions with their winning moves. Every other move is proven to lose."""
        chance, fruitless = random.Random(seed), 0
        while (fruitless := fruitless + 1) <= MOST_FRUITLESS_TRIES:
            self._surveys.clear()
            position = self._compose(chance)
            is_likely = position and self._hangs_in_the_balance(position, chance)
            if position and is_likely and (moves := self._only_wins(position)):
                yield position, moves
                fruitless = 0

    def _compose(self, chance: random.Random) -> Position | None:
        """Split the board evenly, give each side eyes, and unsettle the border in a few places."""
        angle = chance.uniform(0, math.tau)
        along = {
            bit: row * math.sin(angle) + column * math.cos(angle) + chance.random()
            for row, bits in enumerate(self._rows)
            for column, bit in enumerate(bits)
        }
        share = (self._size**2 + self._komi) / 2 + chance.uniform(-1, 2)
        black = sum(sorted(along, key=along.__getitem__)[: max(int(share), 0)])
        white = self._board ^ black
        empty = 0
        for other in (black, white) * 2:
            empty |= self._pick(
                self._board & ~(other | empty | self._beside(other | empty)), chance
            )
        if self._safe(black & ~empty, empty) | self._safe(white & ~empty, empty) != self._board:
            return None
        for _ in range(chance.randint(2, 3)):
            border = self._beside(black) & white | self._beside(white) & black
            gap = self._pick(border & ~empty & ~self._beside(empty), chance)
            intruder = self._pick(self._beside(gap), chance) * (chance.random() < 0.7)
            black, white, empty = black ^ intruder, white ^ intruder, empty | gap
        rows = (
            "".join("." if bit & empty else "X" if bit & black else "O" for bit in row)
            for row in self._rows
        )
        with suppress(InputError):
            return self._game.parse(f"{'/'.join(rows)} {chance.choice('XO')}")
        return None

    def _pick(self, points: int, chance: random.Random) -> int:
        return chance.choice([bit for bit in self._bits.values() if bit & points] or [0])

    def _hangs_in_the_balance(self, position: Position, chance: random.Random) -> bool:
        """Say whether short random games are all settled, but not alike. Proofs cost far more."""
        winners = set()
        for _ in range(TRIAL_GAMES):
            end = position
            while end.ply <= PROOF_PLIES and end.legal_moves() and self._survey(end)[0] is None:
                end = end.play(chance.choice(self._sensible_moves(end) or [PASS]))
            winners.add(self._survey(end)[0])
            if None in winners:
                return False
        return len(winners) == 2

    def _only_wins(self, position: Position) -> list[str]:
        """List the winning moves, if each move's result is proven and a sensible one loses."""
        player, sensible, winning = position.player, self._sensible_moves(position), []
        if not self._wins(position, player, PROOF_PLIES + 1):
            return []
        for move in position.legal_moves():
            after = position.play(move)
            if self._wins(after, player, PROOF_PLIES):
                winning.append(move)
            elif not self._wins(after, 1 - player, PROOF_PLIES + 1):
                return []
        return winning if len(winning) < len(sensible) else []

    def _wins(self, position: Position, player: int, plies: int) -> bool:
        """Prove a win. The winner tries only sensible moves; the loser may try anything."""
        if outcome := position.outcome():
            return outcome.winner == player
        winner = self._survey(position)[0]
        if winner is not None or not plies:
            return winner == player
        sensible = self._sensible_moves(position)
        if position.player == player:
            moves = sensible or [PASS]
            return any(self._wins(position.play(move), player, plies - 1) for move in moves)
        moves = sorted(position.legal_moves(), key=lambda move: move not in sensible)
        return all(self._wins(position.play(move), player, plies - 1) for move in moves)

    def _sensible_moves(self, position: Position) -> list[str]:
        """List the moves that neither pass nor fill what looks like one's own eye."""
        useful = self._survey(position)[1]
        return [move for move in position.legal_moves() if self._bits.get(move, 0) & useful]

    def _survey(self, position: Position) -> tuple[int | None, int]:
        """Return who wins even by passing at every turn, and the points that are not own eyes."""
        if position.key not in self._surveys:
            rows = str(position).split()[0][::-1]
            *stones, empty = (int(rows.translate(DIGITS[mark]), 2) for mark in "XO.")
            winner = None
            for player, komi in enumerate((-self._komi, self._komi)):
                if 2 * self._safe(stones[player], empty).bit_count() + komi > self._size**2:
                    winner = player
            useful = empty & self._beside(self._board & ~stones[position.player])
            self._surveys[position.key] = winner, useful
        return self._surveys[position.key]

    def _safe(self, stones: int, empty: int) -> int:
        """Drop chains with fewer than two eyes until none is left to drop; add the eyes."""
        while True:
            eyes = empty & ~self._beside(self._board & ~stones)
            chains = self._chains(stones)
            alive = sum(each for each in chains if (self._beside(each) & eyes).bit_count() >= 2)
            if alive == stones:
                return stones | eyes
            stones = alive

    def _chains(self, stones: int) -> Iterator[int]:
        while stones:
            chain = stones & -stones
            while more := self._beside(chain) & stones & ~chain:
                chain |= more
            yield chain
            stones &= ~chain

    def _beside(self, points: int) -> int:
        row = self._size + 1
        return (points << 1 | points >> 1 | points << row | points >> row) & self._board
