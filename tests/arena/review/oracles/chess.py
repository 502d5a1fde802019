"""Chess claims, checked by python-chess."""

import re

import chess

from tests.arena.review import oracles
from tests.arena.review.oracles import arises, said_worth

WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 100}


class Board(chess.Board):
    @classmethod
    def of(cls, position):
        board = cls(str(position.origin), chess960=position.game.is_chess960)
        for move in position.history:
            board.push_uci(move)
        return board

    def after(self, move):
        board = self.copy()
        board.push_uci(move)
        return board

    def written(self, move):
        return self.san(self.parse_uci(move))

    def is_over(self):
        return self.is_game_over() or self.is_repetition() or self.is_fifty_moves()

    def winner(self):
        return int(self.turn) if self.is_checkmate() else None

    def name(self, square):
        return chess.piece_name(self.piece_type_at(square))

    def cells(self, name, player):
        """List a player's pieces of one kind, each as its file and its rank from their own side."""
        symbol = chess.PIECE_SYMBOLS[chess.PIECE_NAMES.index(name)]
        squares = [
            chess.square_name(square)
            for square, piece in self.piece_map().items()
            if piece.symbol() == (symbol if player else symbol.upper())
        ]
        return [(file, 9 - int(rank) if player else int(rank)) for file, rank in squares]

    def names(self, player):
        return [name for name in WORTH for _ in self.cells(name, player)]


def material(case):
    gain, facts = oracles.material(case, WORTH), case.facts
    assert gain >= 1 and (case.boards[-1].is_over() or not case.boards[-1].is_check())
    if facts.promoted:
        assert chess.Move.from_uci(case.line[facts.ply]).promotion
        assert case.mover ^ facts.ply % 2 == facts.player
        case.says("promote")
        return
    assert gain == (2 if "the exchange" in case.text else said_worth(case.text, WORTH))
    if "takes back" in case.text:
        earlier = case.boards[0].copy()
        last = earlier.pop()
        assert earlier.is_capture(last) and last.uci()[2:4] == case.line[0][2:4]
    if "tactic" in case.data:
        assert case.mover ^ facts.ply % 2 == facts.player
        squares = [*map(chess.parse_square, facts.squares)]
        TACTICS[facts.tactic](case, case.boards[facts.ply], case.boards[facts.ply + 1], *squares)


def is_taken(case, squares):
    """Say whether one of the pieces on some squares is captured in the rest of the line."""
    squares = {*map(chess.square_name, squares)}
    for move in case.line[case.facts.ply + 1 :]:
        if move[2:4] in squares:
            return True
        squares = {move[2:4] if each == move[:2] else each for each in squares}
    return False


def is_lined_up(board, slider, front, rear):
    is_enemy = board.color_at(front) == board.color_at(rear) != board.color_at(slider)
    between = chess.SquareSet.between(slider, rear) & board.occupied
    return is_enemy and front in board.attacks(slider) and [*between] == [front]


def capture(case, before, board, square):
    move = chess.Move.from_uci(case.line[case.facts.ply])
    assert before.is_capture(move) and move.to_square == square
    if named := re.search(r"leaves the \w+ on (\w\d)", case.text):
        assert named[1] == chess.square_name(square)


def fork(case, before, board, piece, one, other):
    assert one != other and {one, other} <= set(
        board.attacks(piece) & board.occupied_co[board.turn]
    )
    assert is_taken(case, (one, other))
    case.says(f"forks the {board.name(one)}", f"and the {board.name(other)}")


def skewer(case, before, board, piece, front, rear):
    assert is_lined_up(board, piece, front, rear) and is_taken(case, [rear])
    assert WORTH[board.name(front)] > WORTH[board.name(rear)]
    case.says(f"skewers the {board.name(front)}", f"and the {board.name(rear)}")


def pin(case, before, board, piece, front, rear):
    assert is_lined_up(board, piece, front, rear) and is_taken(case, [front])
    assert WORTH[board.name(front)] < WORTH[board.name(rear)]
    case.says(f"the {board.name(front)}", f"to the {board.name(rear)}")


def discovery(case, before, board, piece, target):
    assert before.piece_at(piece) == board.piece_at(piece)
    assert target in board.attacks(piece) and target not in before.attacks(piece)
    is_check = board.name(target) == "king"
    case.says("discovered check" if is_check else f"attack on the {board.name(target)}")


def trap(case, before, board, piece, victim):
    assert victim in board.attacks(piece) and is_taken(case, [victim])
    for move in [each for each in board.legal_moves if each.from_square == victim]:
        assert any(each.to_square == move.to_square for each in board.after(move.uci()).legal_moves)
    case.says(f"traps the {board.name(victim)}")


def defender(case, before, board, square, victim):
    assert before.color_at(square) == board.turn != board.color_at(square)
    assert victim in before.attacks(square) and is_taken(case, [victim])
    case.says(f"defender of the {board.name(victim)}")


TACTICS = {each.__name__: each for each in (capture, fork, skewer, pin, discovery, trap, defender)}


def trade(case):
    assert oracles.material(case, WORTH) == said_worth(case.text, WORTH) == 0
    assert sorted(case.facts.won) != sorted(case.facts.lost)


def queen_trade(case):
    for player in (0, 1):
        assert len(case.boards[-1].cells("queen", player)) < len(
            case.boards[0].cells("queen", player)
        )
    assert case.others[-1].queens


def mate_threat(case):
    board = case.boards[case.facts.ply + 1]
    assert not board.is_check() and int(board.turn) == case.facts.player
    passed = board.after("0000")
    assert passed.after(case.facts.mate).is_checkmate()
    case.says(f"mate with {passed.written(case.facts.mate)}")


def checks(case):
    def count(boards):
        return sum(each.is_check() and int(each.turn) == case.facts.player for each in boards[1:])

    assert count(case.boards) == case.facts.checks == case.said_number(r"(\w+) checks")
    assert not count(case.others)


def tempo(case):
    board, (piece, target) = case.boards[case.facts.ply + 1], case.facts.squares
    assert case.line[case.facts.ply][2:4] == piece and case.line[case.facts.ply + 1][:2] == target
    piece, target = map(chess.parse_square, (piece, target))
    assert target in board.attacks(piece) and WORTH[board.name(piece)] < WORTH[board.name(target)]
    case.says(f"away the {board.name(target)}")


def advantage(phrase):
    """Make a check from a test of a board, and the words that the sentence must have."""

    def decorate(test):
        def check(case):
            we, place = case.facts.player, case.facts.place
            arises(case, lambda board: test(board, we, 1 - we, place))
            case.says(phrase.format(we=case.side(we), they=case.side(1 - we), place=place))

        return check

    return decorate


def apart(file, other):
    return abs(ord(file) - ord(other))


def passed_ranks(board, we, file):
    theirs = board.cells("pawn", 1 - we)
    ranks = [rank for each, rank in board.cells("pawn", we) if each == file]
    return [r for r in ranks if not any(apart(f, file) < 2 and 9 - o > r for f, o in theirs)]


@advantage("{we} a passed pawn on the {place}-file")
def passed_pawn(board, we, they, file):
    return passed_ranks(board, we, file)


@advantage("{we}'s passed {place}-pawn")
def far_pawn(board, we, they, file):
    return any(rank >= 6 for rank in passed_ranks(board, we, file))


@advantage("{they}'s king in the centre")
def central_king(board, we, they, _):
    [(file, _)] = board.cells("king", they)
    return board.cells("queen", we) and file in "def" and not board.has_castling_rights(not they)


@advantage("{they}'s king without pawn cover on the {place}-file")
def bare_king(board, we, they, file):
    [(own, _)] = board.cells("king", they)
    is_covered = any(each == file and rank <= 4 for each, rank in board.cells("pawn", they))
    return board.cells("queen", we) and own in "abcgh" and apart(own, file) < 2 and not is_covered


@advantage("{we} a rook on the seventh")
def seventh_rank(board, we, they, _):
    return any(rank == 7 for _, rank in board.cells("rook", we))


@advantage("{we}'s knight an outpost on {place}")
def outpost(board, we, they, square):
    file, rank = square[0], 9 - int(square[1]) if we else int(square[1])
    is_held = any(apart(f, file) == 1 and r == rank - 1 for f, r in board.cells("pawn", we))
    is_exposed = any(apart(f, file) == 1 and 9 - r > rank for f, r in board.cells("pawn", they))
    return (file, rank) in board.cells("knight", we) and is_held and not is_exposed


@advantage("{we}'s rook the open {place}-file")
def open_file(board, we, they, file):
    rivals = board.cells("pawn", we) + board.cells("pawn", they) + board.cells("rook", they)
    return file in dict(board.cells("rook", we)) and file not in dict(rivals)


@advantage("only {we} with the pair of bishops")
def bishop_pair(board, we, they, _):
    return len(board.cells("bishop", we)) >= 2 > len(board.cells("bishop", they))


@advantage("{they} with doubled pawns on the {place}-file")
def doubled_pawns(board, we, they, file):
    return [each for each, _ in board.cells("pawn", they)].count(file) > 1


@advantage("{they}'s {place}-pawn isolated")
def isolated_pawn(board, we, they, file):
    files = dict(board.cells("pawn", they))
    return file in files and not any(apart(each, file) == 1 for each in files)


@advantage("{we} the only pawns in the centre")
def centre(board, we, they, _):
    counts = [sum(f in "de" and r in (4, 5) for f, r in board.cells("pawn", p)) for p in (we, they)]
    return counts[0] > 1 and not counts[1]
