"""The coach's words for the textbook's mistakes, and its reasons for hints."""

import pytest

import games
from arena.review import Coach
from arena.review.judgement import judged
from games.motifs import Advantage, Motifs, Variation
from tests.arena.review.oracles import check
from tests.arena.review.sources import ATARI, played
from tests.support import EXAMPLE

FORK = "r3k2r/pp3ppp/8/3N4/8/8/PPP2PPP/4K2R {} Kkq - 0 1"
FAR_BEHIND = "r1b1kb1r/pppqpppp/2n2n2/8/8/8/PPP2PPP/3QK3 w kq - 0 1"
MISTAKES = [
    ("chess", None, "e4 d6 Qg4", "Qg4 puts the queen where Bxg4 takes it."),
    ("chess", None, "e4 e5 Nf3 Qg5 d3 a6", "a6 leaves the queen to "),
    ("chess", FORK.format("b"), "h6", "h6 allows Nc7+, which forks the king and the rook on a8"),
    ("chess", FORK.format("w"), "h3", "h3 misses Nc7+, which forks the king and the rook on a8"),
    ("chess", "4k3/ppp2ppp/3q4/8/8/8/PPP2PPP/R4K2 b - - 0 1", "Qe7", "pins the queen to the king"),
    ("chess", None, "e4 e5 Nf3 Nf6 Nxe5 Nxe4 Qe2 Nf6", "Nc6+, which gives a discovered check"),
    ("chess", None, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 h6", "which takes back the bishop on c6."),
    ("chess", None, "e4 e5 Bc4 Nc6 Qh5 Nf6", "Nf6 allows mate in one, with Qxf7#."),
    ("chess", "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", "h3", "h3 misses mate in one, with Ra8#."),
    ("chess", "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", "end in a draw (stalemate)."),
    ("chess", "8/8/8/P2k4/8/8/8/7K b - - 0 1", "Ke4", "Ke4 lets a pawn promote"),
    ("checkers", "B:W18,27,31,32:B1,2,9,10", "10-15", "10-15 leaves a man to 18x11."),
    ("checkers", "B:W22,25,29,30:B1,5,11,14", "14-18", "14-18 allows a double jump, 22x15x8"),
    ("go", ATARI, "C8", "C8 leaves the six stones at D5 in atari, and F3 captures."),
    ("tictactoe", None, "b2 a1 a2 c3", "c3 does not block the middle row, which c2 completes."),
    ("tictactoe", None, "a1 b2 c3 a3", "a3 allows c1, which threatens both b1 and c2."),
    ("tictactoe", None, "b2 a2", "which leads to a fork"),
    ("tictactoe", None, "a1 b1 b2 a2 c1", "c1 misses c3, which completes the diagonal from a1."),
]


def last_judged(end, **options):
    with Coach(end.game, **options) as coach:
        return coach.judge(end.previous, end.last_move)


@pytest.mark.parametrize(("name", "start", "moves", "words"), MISTAKES)
def test_a_mistake_is_named(name, start, moves, words):
    judgement = last_judged(played(name, moves, start))
    assert words in judgement.explanation
    check(judgement.position, judgement.claim.as_json(), judgement.fault)


@pytest.mark.parametrize("move", ["Qd6", "Qh5"])
def test_losing_the_queen_is_a_blunder_even_when_far_behind(move):
    judgement = last_judged(played("chess", move, FAR_BEHIND))
    assert judgement.loss < 0.05
    assert (judgement.mark, judgement.claim.facts["won"]) == ("??", ["queen"])


def test_losing_the_queen_is_a_blunder_though_the_best_move_loses_a_piece():
    judgement = last_judged(played("chess", "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5 Nxf7 Qxg2 Rf1"))
    assert (judgement.mark, "queen" in judgement.claim.facts["won"]) == ("??", True)
    check(judgement.position, judgement.claim.as_json(), judgement.fault)


def test_giving_up_the_queen_to_mate_is_no_mistake():
    end = played("chess", "Qg8+", "5r1k/6pp/7N/8/2Q5/8/8/6K1 w - - 0 1")
    assert last_judged(end).grade is None


def test_an_x_square_that_gives_up_its_corner_is_named():
    start = played("othello", "", "--------/--OX----/--X-----/---OX---/---XO---/" + "-" * 24 + " X")
    x_square = Variation(start, ("b2", "a1", "f5", "f6"), -0.5, -12)
    judgement = judged(x_square, Variation(start, ("f5", "f6"), 0, 0))
    assert judgement.fault == "b2 is an X-square, and gives up the a1 corner."
    check(start, judgement.claim.as_json(), judgement.fault)


def test_a_puzzles_detour_is_counted():
    judgement = last_judged(played("puzzle8", "7 7", "1 2 3 4 5 6 0 7 8"))
    assert judgement.fault == (
        "7 takes back the last move, and makes the solution 3 moves long, where 1 would do."
    )
    assert judgement.position.play_all(judgement.claim.line).outcome().reason == "solved"
    assert judgement.best_line == ("8",)


def test_a_puzzle_too_hard_for_the_effort_gets_no_mark():
    start = games.load("puzzle15").shuffle(1)
    for move in start.legal_moves():
        judgement = last_judged(start.play(move), effort=0.001)
        assert (judgement.grade, judgement.is_known) == (None, False)


@pytest.mark.parametrize(
    ("name", "start", "moves", "words"),
    [
        ("chess", FORK.format("w"), "", "Nc7+ forks the king and the rook on a8, and wins"),
        ("chess", FORK.format("b"), "", "meets the threat of Nc7+, which forks"),
        ("chess", None, "e4 e5 Bc4 Nc6 Qh5", "meets the threat of Qxf7#, which is mate."),
        ("go", ATARI[:-1] + "X", "", "F3 captures the six stones at D5."),
        ("tictactoe", None, "b2 a1 a2", "c2 blocks the middle row."),
        ("puzzle8", "1 2 3 4 5 6 0 7 8", "", "7 starts a shortest solution, of 2 moves."),
    ],
)
def test_a_hint_has_a_reason(name, start, moves, words):
    position = played(name, moves, start)
    with Coach(position.game) as coach:
        hint = coach.hint(position)
        assert words in hint.explanation
        assert coach.judge(position, hint.move).grade is None


def test_only_a_real_threat_is_named():
    with Coach(games.load("chess")) as coach:
        assert coach.threat(played("chess", "e4 e5 Bc4 Nc6 Qh5")).move == "h5f7"
        assert coach.threat(played("chess", "e4")) is None
        assert coach.threat(played("chess", "e4 f5 Qh5+")) is None


def test_a_mate_that_its_line_does_not_reach_is_not_claimed():
    position = played("chess", "e4 e5 Bc4 Nc6 Qh5")
    unproved = Variation(position, ("g8f6", "a2a3"), -1, mate=-1, is_proven=True)
    best = Variation(position, ("g7g6", "h5f3"), 0, 0)
    assert [*Motifs(position.game).faults(unproved, best)] == []


def test_a_game_with_no_motifs_gets_the_general_ones():
    game = games.load(str(EXAMPLE / "connect_four.py"))
    judgement = last_judged(game.start().play_all("121213"))
    assert judgement.explanation == "3 allows a win in one, with 1. 1 was best."


def test_a_games_advantage_is_claimed_only_if_the_best_line_avoids_it():
    class Centre(Motifs):
        def advantages(self, position, player):
            if position.board[1, 1] == "XO"[player]:
                yield Advantage("centre", "b2", "gives up the centre")

    start = games.load("tictactoe").start()
    edge, corner, middle = (
        Variation(start, tuple(line.split()))
        for line in ("a2 b2 a1 a3", "a1 b2 a2 a3", "b2 a1 a2 c2")
    )
    motifs = Centre(start.game)
    assert "gives up the centre, after b2" in [
        each.text for each in motifs.concessions(edge, middle)
    ]
    assert [*motifs.concessions(edge, corner)] == []
