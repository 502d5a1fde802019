"""The suites' answers, checked by means that share nothing with those that made them."""

from dataclasses import replace
from functools import cache

import chess
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bots
import games
from arena.bench.generate import built_in_suite
from arena.bench.suite import PROVER, Case
from arena.bench.suite_files import read_suite
from bots import Choice, Limits
from tests.support import reference

BLANK_FIRST = "0 1 2 3 4 5 6 7 8"
KORF_12 = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15"
TWO_ROOKS = "7k/8/8/8/8/8/R7/1R4K1 w - -"
FFO_1 = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X"


def read(tmp_path, game, text, name="suite.txt", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return read_suite(tmp_path / name, games.load(game))


@cache
def result(position):
    if outcome := position.outcome():
        return 0 if outcome.winner is None else 1 if outcome.winner == position.player else -1
    return max(-result(position.play(move)) for move in position.legal_moves())


def mates_in(board, moves):
    """Say whether the side that has just moved mates within `moves` further moves."""
    if board.is_game_over() or not moves:
        return board.is_checkmate()

    def after(move, test):
        board.push(move)
        verdict = test()
        board.pop()
        return verdict

    def has_answer():
        return any(after(m, lambda: mates_in(board, moves - 1)) for m in list(board.legal_moves))

    return all(after(reply, has_answer) for reply in list(board.legal_moves))


def test_a_seed_fixes_the_suite():
    game = games.load("tictactoe")
    assert built_in_suite(game, 3, 4) == built_in_suite(game, 3, 4)
    assert built_in_suite(game, 3, 4).cases != built_in_suite(game, 4, 4).cases


def test_tictactoe_answers_are_those_of_plain_recursion():
    for case in built_in_suite(games.load("tictactoe"), 0, 8).cases:
        position, moves = case.position, case.position.legal_moves()
        assert case.value == result(position)
        assert list(case.best) == [m for m in moves if -result(position.play(m)) == case.value]


def test_puzzle_lengths_are_breadth_firsts():
    for case in built_in_suite(games.load("puzzle8"), 0, 4).cases:
        assert case.value == bots.load("bfs").choose(case.position, Limits(nodes=10**7)).exact


def test_chess_mates_are_mates_and_other_keys_are_judged_by_python_chess():
    (generated,) = built_in_suite(games.load("chess"), 0, 1).cases
    assert replace(generated, best=()).accepts(Choice(generated.best[0]))
    assert not replace(generated, best=(), mate=generated.mate - 1).accepts(Choice(*generated.best))
    case = Case("", games.load("chess").parse(TWO_ROOKS), mate=2)
    verdicts = []
    for move in case.position.legal_moves():
        board = chess.Board(str(case.position.play(move)))
        verdicts.append(case.accepts(Choice(move)))
        assert verdicts[-1] == mates_in(board, 1)
    # The position is only a test if it has several keys, and mostly wrong moves.
    assert 2 <= sum(verdicts) < len(verdicts) / 2


@pytest.mark.slow
def test_generated_chess_mates_agree_with_python_chess():
    cases = [each for each in built_in_suite(games.load("chess"), 0, 12).cases if each.mate <= 3]
    assert cases
    for case in cases:
        board = chess.Board(str(case.position.play(case.best[0])))
        assert mates_in(board, case.mate - 1)
        assert not mates_in(board, case.mate - 2)


@pytest.mark.parametrize(
    ("name", "size", "spec"),
    [("othello", 1, PROVER), ("go", 6, "mcts(memory=16, nodes=5000)")],
    ids=["othello", "go"],
)
def test_no_proof_by_another_search_contradicts_an_endgames_answer(name, size, spec):
    prover, agreements = bots.load(spec, seed=0), []
    for case in built_in_suite(games.load(name), 0, size).cases:
        assert 0 < len(case.best) < len(case.position.legal_moves())
        for move in case.position.legal_moves():
            exact = prover.choose(case.position.play(move), Limits(nodes=10**7)).exact
            if exact is not None:
                agreements.append((move in case.best) == (np.sign(-exact) == np.sign(case.value)))
    assert len(agreements) >= 5  # Or else the other search proved too little to disagree.
    assert all(agreements)


def test_checkers_endgames_are_within_the_database_and_not_lost():
    (case,) = built_in_suite(games.load("checkers"), 0, 1).cases
    assert (case.position.board != ".").sum() <= 4
    assert case.value in (0, 1)
    assert 0 < 2 * len(case.best) <= len(case.position.legal_moves())


def test_a_game_without_provable_problems_asks_for_a_file():
    with pytest.raises(games.InputError, match="--suite"):
        built_in_suite(games.load("go(size=2)"), 0, 1)


def test_epd_gives_best_moves_moves_to_avoid_and_mates(tmp_path):
    lines = ['bm Ra7, Rb7; id "a";', "am Ra8+;", "bm Ra7; dm 2;", "bm #2;", ""]
    text = "\r\n".join(f"{TWO_ROOKS} {line}" for line in lines)
    best, avoid, mate, short, bare = read(tmp_path, "chess", text, "s.epd", "utf-16").cases
    assert (best.name, best.best, avoid.avoid) == ("a", ("a2a7", "b1b7"), ("a2a8",))
    assert [best.accepts(Choice(move)) for move in ("b1b7", "g1g2")] == [True, False]
    assert [avoid.accepts(Choice(move)) for move in ("a2a8", "g1g2")] == [False, True]
    assert mate.accepts(Choice("b1b7"))
    assert [mate.is_proven_by(Choice("a2a7", mate=n)) for n in (2, 3, -2)] == [True, False, False]
    assert (short.mate, short.best, bare.has_answer) == (2, (), False)


@pytest.mark.parametrize(("name", "scores"), [("s.obf", "H1:12; G8:18;"), ("s.txt", "G8:+18;")])
def test_obf_gives_the_best_score_and_its_moves(tmp_path, name, scores):
    (case,) = read(tmp_path, "othello", f"{FFO_1}; {scores}", name).cases
    assert (case.best, case.value) == (("g8",), 18)


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("tiles,length\n1 0 2 3 4 5 6 7 8,1", f"puzzle8(goal='{BLANK_FIRST}')"),
        ("tiles,length\n1 2 3 4 5 6 7 0 8,1", "puzzle8"),
        ("Goal;Tiles\n1 2 3 8 0 4 7 6 5;8 1 2 0 4 3 7 6 5", "puzzle8(goal='1 2 3 8 0 4 7 6 5')"),
        ("1. 1 0 2 3 4 5 6 7 8\n2. 1 2 3 4 5 6 7 0 8", "puzzle8"),
        (f"# Korf\n{KORF_12}", f"puzzle15(goal='{BLANK_FIRST} 9 10 11 12 13 14 15')"),
    ],
)
def test_a_puzzle_list_gets_the_goal_that_fits(tmp_path, text, spec):
    assert read(tmp_path, spec.partition("(")[0], text).game.spec == spec


@pytest.mark.parametrize(
    ("game", "text", "reason"),
    [
        ("puzzle8", "tiles,length\n1 2 3 4 5 6 7 0 8,5", "line 2: .* has 1 moves, not 5"),
        ("puzzle8", "tiles,length\n1 2 3 4 5 6 7 0 8,few", "line 2: .* whole number"),
        ("puzzle8", "\n\n8 1 2 0 4 3 7 6 5", "line 3: .* unsolvable"),
        ("puzzle8", "1 2 3 4 5 6 7 0 8 1", "line 1: "),
        ("puzzle8", "", "no positions"),
        ("puzzle15", "1 2 3", "line 1: .* the 16 numbers"),
        (f"puzzle8(goal='{BLANK_FIRST}')", "goal,tiles\n123456780,123456708", "not that of"),
        ("chess", f"{TWO_ROOKS} bm Qh5;", "position 1: illegal move 'Qh5'"),
        ("chess", f"{TWO_ROOKS} dm two;", "dm must be"),
        ("chess", "R6k/1R6/8/8/8/8/8/6K1 b - -", "the game is over"),
        ("othello", f"{FFO_1}; D4:+2;", "illegal move"),
    ],
)
def test_a_bad_suite_is_refused_with_its_place_and_cause(tmp_path, game, text, reason):
    with pytest.raises(games.InputError, match=reason):
        read(tmp_path, game, text)


@pytest.mark.parametrize(
    ("game", "name", "size"),
    [
        ("chess", "chess/wac.epd", 300),
        ("chess", "chess/mates_300.epd", 300),
        ("othello", "othello/fforum-20-39.obf", 20),
        ("puzzle15", "puzzle/korf100.tsv", 100),
        ("puzzle8", "puzzle/eight_hardest.tsv", 4),
    ],
)
def test_published_suites_are_read_with_all_their_answers(game, name, size):
    cases = read_suite(reference(name), games.load(game)).cases
    assert len(cases) == size
    assert all(case.best or case.value for case in cases)


@pytest.mark.parametrize(
    ("game", "name", "pieces"),
    [
        ("chess", "a.epd", f"{TWO_ROOKS}|bm|am|dm|id|hmvc|Ra8+|#2|3|99999999999"),
        ("othello", "a.OBF", f"{FFO_1}|G8:+18|H1:|pa:0|id"),
        ("puzzle8", "a.csv", "1 2 3 4 5 6 7 0 8|tiles|goal|length|id|1.|7"),
    ],
    ids=("EPD", "OBF", "puzzles"),
)
@settings(suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_text_is_a_suite_or_one_line_of_refusal(tmp_path, game, name, pieces, data):
    words = st.sampled_from([*pieces.split("|"), *';,"\n\t']) | st.text(max_size=2)
    text = " ".join(
        [data.draw(st.sampled_from(pieces.split("|")[:2])), *data.draw(st.lists(words))]
    )
    try:
        assert all(case.position.legal_moves() for case in read(tmp_path, game, text, name).cases)
    except games.InputError as error:
        assert "\n" not in str(error)
