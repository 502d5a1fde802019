"""PGN and EPD.

Files hold millions of moves, so ordinary SAN is read and written here from the compiled rules'
legal moves, several times faster than by python-chess, which does all the rest.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from types import MappingProxyType

import chess

from games import load
from games.chess.castling import castling_rook, king_landing, rook_landing
from games.chess.fen import SQUARES
from games.chess.notation import board_of
from games.errors import InputError, quoted
from games.formats.format import MainLine, Sample
from games.formats.movetext import Entry
from games.formats.tagged import PLACEHOLDERS, TaggedFormat
from games.game import Game
from games.position import Position
from games.record import Record

NULL_MOVE = "--"
NULL_MOVES = frozenset({NULL_MOVE, "Z0", "0000", "@@@@"})
ORDINARY_VARIANTS = frozenset({"standard", "chess", "normal", "classical", "from position"})
CHESS960_VARIANT = re.compile(r"(chess ?)?960|fischer ?r?andom( chess)?|frc")
SAN = re.compile(r"([NBRQK]?)([a-h]?[1-8]?)x?([a-h][1-8])(?:=?([NBRQ]))?[+#]?")
EPD = re.compile(r"((?:[^\s;]+\s+){3}[^\s;]+(?:\s+\d+(?=[\s;]|$)){0,2})(.*)")
COUNTER = r"(?:^|;)\s*{}\s+(\d+)"
CASTLING = {"O-O": ("e1g1", "e8g8"), "O-O-O": ("e1c1", "e8c8")}
EMPTY = "."


class Pgn(TaggedFormat):
    """Portable Game Notation."""

    suffix = ".pgn"
    game_name = "chess"
    leading_tags = MappingProxyType(
        {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
    )

    def recognises(self, sample: Sample) -> bool:
        has_tags = any(entry.tags for entry in sample.entries)
        return has_tags or sample.mostly(r"(N|[a-h][12]-?)?[a-h][34]\b")

    def is_sure(self, sample: Sample) -> bool:
        return sample.has_tag("FEN", r"\w+/") or sample.mostly(r".*\b[NBRQK]x?[a-h][1-8]")

    def game_of(self, tags: dict[str, str], expected: Game | None) -> Game:
        variant = tags.get("Variant", "").lower()
        if CHESS960_VARIANT.fullmatch(variant):
            del tags["Variant"]
            return load("chess960")
        if variant not in ORDINARY_VARIANTS | PLACEHOLDERS:
            raise InputError(f"it is the variant {quoted(tags['Variant'])}, not chess or Chess960")
        if variant in PLACEHOLDERS and (_is_chess960(expected) or _names_rooks(tags.get("FEN"))):
            return load("chess960")
        return super().game_of(tags, expected)

    def tags_of(self, record: Record) -> dict[str, str]:
        tags = super().tags_of(record)
        if _is_chess960(record.start.game):
            tags |= {"SetUp": "1", "FEN": str(record.start), "Variant": "Chess960"}
        return tags

    def parse_start(self, game: Game, text: str) -> Position:
        try:
            # Games at odds often claim castling rights for a rook that was given away.
            return game.parse(chess.Board(text, chess960=_is_chess960(game)).fen())
        except ValueError:
            return game.parse(text)

    def play_all(self, line: MainLine, entry: Entry) -> None:
        line.comments = entry.comments
        pieces = _pieces(line.positions[0])
        for word in entry.moves:
            if move := _plain_move(line.positions[-1], pieces, word):
                _follow(line.positions[-1], pieces, move)
                line.play(move)
            else:
                self.play(line, word)
                pieces = _pieces(line.positions[-1])

    def play_word(self, line: MainLine, words: Sequence[str], index: int) -> None:
        position, word = line.positions[-1], words[index]
        self.play(line, _plain_move(position, _pieces(position), word) or word)

    def play(self, line: MainLine, word: str) -> None:
        if word not in NULL_MOVES:
            super().play(line, word)
            return
        position = line.positions[-1]
        board = board_of(position)
        if board.is_check():
            raise InputError("a null move leaves the king in check")
        board.push(chess.Move.null())
        line.force(NULL_MOVE, position.game.parse(board.fen()), "a null move")

    def spell(self, record: Record) -> list[str]:
        return spell_line(record.positions, record.moves)

    def first_number(self, start: Position) -> int:
        return int(str(start).split()[-1])

    def split_position(self, line: str) -> tuple[str, str]:
        found = EPD.match(line)
        if found is None:
            return super().split_position(line)
        fen, operations = found.groups()
        if len(fen.split()) == 4:
            clock, number = (re.search(COUNTER.format(op), operations) for op in ("hmvc", "fmvn"))
            if clock or number:
                fen += f" {clock[1] if clock else 0} {number[1] if number else 1}"
        return fen, operations


def spell_line(positions: Sequence[Position], moves: Sequence[str]) -> list[str]:
    """Write the moves that lead from each position to the next in SAN."""
    pieces, words = _pieces(positions[0]), []
    for move, (before, after) in zip(moves, pairwise(positions), strict=True):
        if move == NULL_MOVE:
            words.append(move)
            continue
        check = "" if not after.state["checkers"] else "+" if _can_move(after) else "#"
        words.append(_san(before, pieces, move) + check)
        _follow(before, pieces, move)
    return words


def _is_chess960(game: Game | None) -> bool:
    return getattr(game, "is_chess960", False)


def _names_rooks(fen: str | None) -> bool:
    """Say whether a FEN gives castling rights by files that ordinary chess cannot have."""
    if not (fen and re.search(r"\s[wb]\s+\w*[A-Ha-h]", fen)):
        return False
    try:
        return chess.Board(fen).has_chess960_castling_rights()
    except ValueError:
        return False


def _can_move(position: Position) -> bool:
    return bool(position.play_on().legal_moves())


def _san(position: Position, pieces: dict[str, str], move: str) -> str:
    """Write a move in SAN, without its sign for check."""
    origin, target, piece = move[:2], move[2:4], pieces[move[:2]]
    if piece == "P":
        capture = f"{origin[0]}x" if origin[0] != target[0] else ""
        return capture + target + (f"={move[4].upper()}" if move[4:] else "")
    if piece == "K" and _castling_rook(position, move) is not None:
        return "O-O" if target > origin else "O-O-O"
    rivals = [
        other[:2]
        for other in position.play_on().legal_moves()
        if target in other and other != move and pieces[other[:2]] == piece
    ]
    hint = next(
        hint for hint in ("", *origin, origin) if not any(hint in rival for rival in rivals)
    )
    return piece + hint + ("" if pieces[target] == EMPTY else "x") + target


def _castling_rook(position: Position, move: str) -> int | None:
    if move[1] + move[3] not in ("11", "88"):  # Most moves of a king are ruled out quickly.
        return None
    position = position.play_on()
    return castling_rook(position.move_codes()[position.legal_moves().index(move)])


def _follow(position: Position, pieces: dict[str, str], move: str) -> None:
    """Make a legal move on a map from `_pieces`."""
    origin, target, piece = move[:2], move[2:4], pieces[move[:2]]
    if piece == "K" and (rook := _castling_rook(position, move)) is not None:
        landing = king_landing(SQUARES.index(origin), rook)
        pieces[origin] = pieces[SQUARES[rook]] = EMPTY
        pieces[SQUARES[landing]], pieces[SQUARES[rook_landing(landing)]] = "KR"
        return
    if piece == "P" and pieces[target] == EMPTY:
        pieces[target[0] + origin[1]] = EMPTY  # Its own square, unless it takes en passant.
    pieces[origin], pieces[target] = EMPTY, move[4:].upper() or piece


def _pieces(position: Position) -> dict[str, str]:
    """Map each square to the letter of its piece, in upper case."""
    letters = "".join(position.board[::-1].flat).upper()
    return dict(zip(chess.SQUARE_NAMES, letters, strict=True))


def _plain_move(position: Position, pieces: dict[str, str], word: str) -> str | None:
    """Match ordinary SAN against the legal moves. Leave anything else to `Game.interpret`."""
    legal = position.legal_moves()
    if parts := _parts(word):
        piece, origin, ending = parts
        fitting = [
            move
            for move in legal
            if ending in move
            and move.endswith(ending)
            and pieces[move[:2]] == piece
            and origin in move[:2]
        ]
    else:
        castling = CASTLING.get(word, ())
        fitting = [move for move in castling if move in legal and pieces[move[:2]] == "K"]
    return fitting[0] if len(fitting) == 1 else None


@lru_cache(maxsize=2**14)
def _parts(word: str) -> tuple[str, str, str] | None:
    """Return a move's piece, what it says of the origin, and how its UCI text ends."""
    found = SAN.fullmatch(word)
    if found is None:
        return None
    piece, origin, target, promotion = found.groups("")
    return piece or "P", origin if piece else origin or target[0], target + promotion.lower()
