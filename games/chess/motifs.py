"""What the coach says about chess."""

import math
from collections.abc import Iterator
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import chess

from games.chess import structure
from games.chess.combinations import Combination, name_at, the, worth_at
from games.chess.facts import WORTH
from games.chess.notation import board_of
from games.motifs import Advantage, Claim, Variation
from games.motifs.general import is_large
from games.motifs.material import Haul, MaterialMotifs
from games.motifs.words import number
from games.position import Position

EXCHANGE = {"a rook for a knight", "a rook for a bishop"}
LEAST_CHECKS = 2
STRETCH, KNEE = 3.2, 2
"""Beside Stockfish's pawns, our network's are too few up to about six, and too many beyond. This
curve fits the medians of the two evaluations over the positions of 30 rated games."""


def _move(variation: Variation, ply: int) -> chess.Move:
    return chess.Move.from_uci(variation.line[ply])


class ChessMotifs(MaterialMotifs):
    plies, reach = 22, 12
    win, wins = "mate", "is mate"
    worth = MappingProxyType({chess.piece_name(kind): WORTH[kind] for kind in range(1, chess.KING)})
    mistake, blunder = 3, 5

    def advantages(self, position: Position, player: int) -> Iterator[Advantage]:
        return structure.advantages(board_of(position), not player)

    def calibrated(self, score: float) -> float:
        return STRETCH * math.asinh(score / KNEE)

    def passed(self, position: Position) -> Position | None:
        board = board_of(position)
        if board.is_check():
            return None
        board.turn, board.ep_square = not board.turn, None
        return self.game.parse(board.fen())

    def captures(self, variation: Variation, ply: int) -> list[str]:
        before, after = (each.grid for each in variation.positions[ply : ply + 2])
        kind = int(after[after > 0].sum() + before[before < 0].sum())
        return [chess.piece_name(-kind)] if kind else []

    def promotion(self, variation: Variation, ply: int) -> str | None:
        piece = _move(variation, ply).promotion
        return chess.piece_name(piece) if piece else None

    def is_forcing(self, variation: Variation, ply: int) -> bool:
        return bool(variation.positions[ply].state["checkers"])

    def booty(self, haul: Haul) -> str:
        text = super().booty(haul)
        return "the exchange" if text in EXCHANGE else text.replace("a queen", "the queen")

    def describe(self, haul: Haul) -> tuple[str, dict[str, Any]]:
        line, first = haul.variation, haul.ply
        if haul.promoted:
            return self._promotion(haul)
        wins, capture = f"wins {self.booty(haul)}", self._main_capture(haul)
        if capture == first:
            victim = line.line[first][2:4]
            facts = {"tactic": "capture", "ply": first, "squares": [victim]}
            is_back = line.start.previous and first == 0 and self._takes_back(line)
            if is_back and haul.last == 0 and not haul.lost:
                return f"takes back {the(board_of(line.start), chess.parse_square(victim))}", facts
            return wins + line.after(first + 1, haul.last + 1), facts
        tactics = (Combination(line, ply, capture).tactic() for ply in range(first, capture, 2))
        if (tactic := next(filter(None, tactics), None)) is None:
            return super().describe(haul)
        if tactic.ply == first:
            return f"{tactic.text}, and {wins}", tactic.facts()
        way = line.after(first + 1, tactic.ply).removeprefix(", ")
        return f"{wins}: {way}, {line.shown(tactic.ply)} {tactic.text}", tactic.facts()

    def blame(self, haul: Haul, claim: Claim) -> Claim:
        line = haul.variation
        if haul.promoted:
            text = f"lets a pawn promote{line.after(1, claim.facts['ply'] + 1)}"
            return replace(claim, text=text)
        if claim.facts.get("tactic") not in (None, "capture"):
            return super().blame(haul, claim)
        board, square = board_of(line.positions[1]), _move(line, 1).to_square
        if haul.lost or haul.last > 1 or not board.piece_at(square):
            text = f"loses {self.booty(haul)}{line.after(1, haul.last + 1)}"
        elif square == _move(line, 0).to_square:
            text = f"puts the {name_at(board, square)} where {line.shown(1)} takes it"
        else:
            text = f"leaves {the(board, square)} to {line.shown(1)}"
        return replace(claim, text=text)

    def positional(self, played: Variation, best: Variation) -> Iterator[Claim]:
        yield from (each.allowed(played) for each in self._attacks(played, 1, best))
        yield from (each.missed(best) for each in self._attacks(best, 0, played))
        yield from super().positional(played, best)
        yield from self._trades(played, best)
        if is_large(played, best):
            return
        yield from (each.allowed(played) for each in self._tempi(played, 1, best))
        yield from (each.missed(best) for each in self._tempi(best, 0, played))

    def merits(self, best: Variation) -> Iterator[Claim]:
        yield from self._attacks(best, 0)
        yield from super().merits(best)
        yield from self._tempi(best, 0)

    def _main_capture(self, haul: Haul) -> int:
        """Return the ply of the winner's largest capture that is not one half of an even trade."""
        line = haul.variation
        sizes = [
            sum(self.worth[each] for each in self.captures(line, ply))
            for ply in range(len(line.line))
        ]
        own = range(haul.ply, len(sizes), 2)
        untraded = [
            ply for ply in own if sizes[ply] not in (*sizes[:ply][-1:], *sizes[ply + 1 :][:1])
        ]
        return max(own, key=lambda ply: (sizes[ply] * (ply in untraded), sizes[ply]))

    def _takes_back(self, variation: Variation) -> bool:
        start = variation.start
        assert start.previous and start.last_move
        last = Variation(start.previous, (start.last_move,))
        return bool(self.captures(last, 0)) and last.move[2:4] == variation.move[2:4]

    def _promotion(self, haul: Haul) -> tuple[str, dict[str, Any]]:
        line = haul.variation
        ply = next(
            each for each in range(haul.ply, len(line.line), 2) if self.promotion(line, each)
        )
        text = "promotes a pawn" + line.after(haul.ply + 1, ply + 1)
        return text, {"tactic": "promotion", "ply": ply, "squares": [line.line[ply][2:4]]}

    def _attacks(
        self, variation: Variation, ply: int, other: Variation | None = None
    ) -> Iterator[Claim]:
        """Yield a threat of mate, or a run of checks, by whoever moves at `ply`."""
        line, facts = variation.cut(self.horizon), {"player": variation.mover(ply)}
        compared = other.line[: self.horizon] if other else ()
        if (mate := self._mate_threat(line, ply)) and not (other and self._mate_threat(other, ply)):
            text = f"threatens mate with {mate.shown(0)}"
            yield Claim("mate-threat", text, line.line, facts | {"ply": ply, "mate": mate.move})
        checks = self._checks(line, ply)
        if len(checks) >= LEAST_CHECKS and not (other and self._checks(other, ply)):
            text = f"leads to {number(len(checks))} checks on {line.side(ply + 1)}'s king"
            text += line.after(ply + 1, checks[-1] + 1)
            yield Claim("checks", text, line.line, facts | {"checks": len(checks)}, compared)

    def _trades(self, played: Variation, best: Variation) -> Iterator[Claim]:
        """Yield a trade of queens, or of unlike pieces, that the best line does not make."""
        line, other = played.cut(self.horizon), best.cut(self.horizon)
        if not (quiet := self.balances(line)):
            return
        line = line.cut(max(quiet))
        taken = [self.captures(line, ply) for ply in range(len(line.line))]
        lost, won = ([each for pieces in taken[ply::2] for each in pieces] for ply in (0, 1))
        facts = {"player": played.mover(1), "won": won, "lost": lost}
        gets, gives = self.untraded(lost, won)
        if gets and gives and not quiet[max(quiet)]:
            last = max(ply for ply, pieces in enumerate(taken) if pieces)
            text = f"gives {self.pieces_text(gives)} for {self.pieces_text(gets)}"
            yield Claim("trade", text + line.after(1, last + 1), line.line, facts)
        if "queen" in won and "queen" in lost and board_of(other.end).queens:
            last = max(ply for ply, pieces in enumerate(taken) if "queen" in pieces)
            text = f"lets the queens be traded{line.after(1, last + 1)}"
            yield Claim("queen-trade", text, line.line, facts, other.line)

    def _checks(self, variation: Variation, ply: int) -> list[int]:
        plies = range(ply, min(len(variation.line), self.horizon), 2)
        return [each for each in plies if self.is_forcing(variation, each + 1)]

    def _mate_threat(self, variation: Variation, ply: int) -> Variation | None:
        passed = self.passed(variation.positions[ply + 1]) if ply < len(variation.line) else None
        tries = (Variation(passed, (move,)) for move in passed.legal_moves()) if passed else ()
        return next((each for each in tries if each.result == 1), None)

    def _tempi(
        self, variation: Variation, ply: int, other: Variation | None = None
    ) -> Iterator[Claim]:
        """Yield a lesser piece's attack on a greater, which then moves away without capturing."""
        if len(variation.line) < ply + 2 or (
            other and other.line[ply : ply + 1] == (variation.line[ply],)
        ):
            return
        board, attacker = board_of(variation.positions[ply + 1]), _move(variation, ply).to_square
        target = _move(variation, ply + 1).from_square
        is_greater = worth_at(board, attacker) < worth_at(board, target) < WORTH[chess.KING]
        if (
            is_greater
            and target in board.attacks(attacker)
            and not self.captures(variation, ply + 1)
        ):
            squares = [*map(chess.square_name, (attacker, target))]
            facts = {"player": variation.mover(ply), "ply": ply, "squares": squares}
            text = f"gains time by driving away {the(board, target)}"
            yield Claim("tempo", text, variation.line[: self.horizon], facts)
