"""The bots that reason from rule files: `rules` and `opener`."""

import random
import re
import struct
import time

import chess
import chess.polyglot
import pytest

import bots
import games
from bots import Choice, Limits
from bots.rules import SHIPPED, adviser_for
from engines.expert.adviser import Advice, Adviser
from engines.expert.explanation import PANEL_CHARACTERS
from games import InputError
from games.vocabulary import vocabulary_of
from tests.support import ROOT, arena_json, random_game

OPENER = "opener(then=random)"
GAMES = ["chess", "checkers", "othello", "go", "go5", "go7", "go13", "tictactoe"]


def after(name, moves=""):
    return games.load(name).start().play_all(moves.split())


def advice(position, chaining="backward"):
    return Advice(adviser_for(position.game, None, ""), position, chaining)


@pytest.fixture
def rule_file(tmp_path):
    def write(text):
        (tmp_path / "my.rules").write_text(f"format 1\n{text}", encoding="utf-8")
        return str(tmp_path / "my.rules")

    return write


@pytest.mark.parametrize("side", [0, 1])
def test_rules_never_lose_at_tic_tac_toe_whatever_either_side_picks(side):
    waiting, seen, winners = [after("tictactoe")], set(), set()
    while waiting:
        if (position := waiting.pop()) in seen:
            continue
        seen.add(position)
        if outcome := position.outcome():
            winners.add(outcome.winner)
            continue
        moves = position.legal_moves()
        if position.player == side:
            moves = advice(position).plays
            assert moves
        waiting += map(position.play, moves)
    assert winners == {side, None}


@pytest.mark.parametrize("name", GAMES)
def test_the_opener_plays_legally_with_variety_and_explains_what_it_chose(name, monkeypatch):
    def think(self, position, search):
        return Choice(random.Random(position.key).choice(position.legal_moves()), nodes=1)

    monkeypatch.setattr("bots.random.RandomBot.think", think)

    def play(seed):
        bot, position = bots.load(OPENER, seed), after(name)
        while position.ply < 16 and position.legal_moves():
            choice = bot.choose(position)
            assert choice.move in position.legal_moves()
            assert choice.nodes or choice.explanation
            assert position.ply or not choice.nodes
            assert len(choice.explanation or "") <= PANEL_CHARACTERS
            position = position.play(choice.move)
        return position.history

    played = [play(seed) for seed in range(6)]
    assert play(0) == played[0]
    assert len(set(played)) > 1 or name in ("go5", "go7")


@pytest.mark.parametrize("name", GAMES)
def test_forward_and_backward_chaining_give_the_same_advice(name):
    for position in random_game(games.load(name), seed=1, plies=12).trail()[:-1]:
        forward, backward = advice(position, "forward"), advice(position)
        assert forward.plays.keys() == backward.plays.keys()
        assert forward.shortlist == backward.shortlist


def test_a_line_is_recognised_by_transposition_and_named_through_the_semantic_net():
    position = after("chess", "Nf3 c5 e4 d6 d4 cxd4 Nxd4 Nf6 Nc3")
    choice = bots.load(OPENER).choose(position)
    assert choice.move == "a7a6"
    assert "a6 continues Najdorf; Najdorf is a semi-open game (via Sicilian)" in choice.explanation
    proof = bots.load("opener(random, trace=True)").choose(position).explanation
    assert "\n    Najdorf is a Sicilian\n    Sicilian is a semi-open game\n" in proof


def test_a_line_is_recognised_however_the_board_is_turned():
    for moves, reply in [("f5 d6 c3", "d3"), ("c4 e3 f6", "e6"), ("d3 c5 f6", "f5")]:
        assert "Tiger" in advice(after("othello", moves)).why(reply)


def test_chess_principles_narrow_the_choice_only_when_nothing_is_threatened():
    quiet = advice(after("chess", "a3 a6"))
    assert {"g1f3", "e2e4"} <= set(quiet.shortlist) and "a1a2" not in quiet.shortlist
    assert "Nf3 develops a knight" in quiet.why("g1f3")
    for moves in ("e4 e5 Bc4 Nc6 Qh5", "a3 Nf6 h3 Ne4 d3"):
        position = after("chess", moves)
        assert advice(position).shortlist == position.legal_moves()


def test_othello_takes_a_corner_and_shuns_the_square_beside_an_empty_one():
    offered = after("othello", "d3 c3")
    assert set(offered.legal_moves()) == {"b3", "c4", "f5", "e6"}
    risky = offered.play("b3")
    assert "b2" in risky.legal_moves() and "b2" not in advice(risky).shortlist
    assert "Not b2. Shun the X-squares" in bots.load(OPENER).choose(risky).explanation
    assert list(advice(after("othello", "d3 c3 b3 b2 b1")).plays) == ["a1"]


@pytest.mark.parametrize(
    ("name", "moves", "condition", "expected"),
    [
        ("chess", "e4 d5", "?m is capture", "e4d5"),
        ("chess", "e4 a6 e5 d5", "?m is capture and ?m moves pawn", "e5d6"),
        ("chess", "e4 d5", "?m gives check", "f1b5"),
        ("chess", "e4 e5 Nf3 a6 Bc4 a5", "?m is castling", "e1g1"),
        (
            "chess",
            "e4 e5 Nf3",
            "?c is threatened and ?c is ours and ?m lands-on f6",
            "f7f6 g8f6 d8f6",
        ),
        ("chess", "e4 e5", "we are White and they played e7e5 and ?m leaves e1", "e1e2"),
        ("checkers", "11-15", "?m allows capture and ?m leaves ?c and ?c holds man", "22-18 24-19"),
        ("othello", "f5", "?m leaves-them 4 moves", "f6"),
        ("go5", "A1 E5", "?m is open and ?m is-on-lines 1 1", "A5 E1"),
        ("go5", "A1 B2", "position is contact and ?m touches A1 and ?m is empty", "A2 B1"),
        ("tictactoe", "a1", "game is-at-ply 1 and ?c is theirs and ?c touches ?m", "a2 b1 b2"),
    ],
)
def test_a_game_gives_its_facts(name, moves, condition, expected):
    position = after(name, moves)
    adviser = Adviser(f"format 1\nif {condition} then we play ?m", position.game)
    assert set(Advice(adviser, position, "backward").plays) == set(expected.split())


def test_rules_play_any_game_from_a_file_and_may_write_moves_as_people_do(rule_file):
    file = rule_file("line Mine: e4 c5\nif game reached Mine then we play Nf3")
    bot = bots.load(f"rules({file!r})")
    assert bot.choose(after("chess", "e4 c5 a3 a6")).move == "g1f3"
    assert "No rule applies" in bot.choose(after("chess", "e4 c5 Nf3 a6")).explanation
    file = rule_file("if ?move is legal and ?move > 1 then we avoid ?move")
    puzzle = games.load("puzzle8").parse("0 1 3 4 2 5 7 8 6")
    assert bots.load(f"rules({file!r})").choose(puzzle).move == "1"


def test_rules_that_forbid_everything_forbid_nothing(rule_file):
    file = rule_file("if ?move is legal then we avoid ?move")
    choice = bots.load(f"opener(random, rules={file!r})").choose(after("othello"))
    assert choice.move in after("othello").legal_moves() and choice.explanation is None


def test_the_inner_bot_gets_the_time_that_is_left_and_proves_no_loss_from_a_shortlist(monkeypatch):
    given = []

    def think(self, position, search):
        given.append(search.limits)
        return Choice(position.legal_moves()[0], value=-1, mate=-3, exact=-1, resigns=True)

    monkeypatch.setattr("bots.random.RandomBot.think", think)
    monkeypatch.setattr(Advice, "pick", lambda self, chance: time.sleep(0.05))
    choice = bots.load(OPENER).choose(after("chess", "a3 a6"), Limits(9, 77, clock=60, increment=1))
    [limits] = given
    # The rules were made to take 0.05 seconds.
    assert limits.seconds < 8.96 and limits.clock < 59.96 and limits.nodes == 77
    assert (choice.mate, choice.exact, choice.resigns) == (None, None, False)


def test_files_include_the_inner_bots():
    bot = bots.load("opener(then=rules('inner.rules'), rules='outer.rules', book='x.bin')")
    assert [file.name for file in bot.files()] == ["outer.rules", "x.bin", "inner.rules"]
    assert bots.load(OPENER).files() == []


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: text.replace("\n", "\r").replace(" ", "\t").encode(),
        lambda text: text.upper().encode(),
        lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, save):
    text = 'format 1\nb2 is-a "très bon".\nrule Début\nif ?m is-a "très bon"\nthen we play ?m\n'
    (tmp_path / "my.rules").write_bytes(save(text))
    choice = bots.load(f"rules({str(tmp_path / 'my.rules')!r})").choose(after("tictactoe"))
    assert (choice.move, choice.explanation.lower()) == ("b2", "début: b2 is a très bon.")


def write_book(path, entries):
    rows = []
    for moves, move, weight in entries:
        key = chess.polyglot.zobrist_hash(chess.Board(str(after("chess", moves))))
        origin, target = chess.parse_square(move[:2]), chess.parse_square(move[2:])
        rows.append(struct.pack(">QHHI", key, origin << 6 | target, weight, 0))
    path.write_bytes(b"".join(sorted(rows)))
    return f"opener(then=random, book={str(path)!r})"


def test_a_rule_file_that_is_cut_short_is_named(tmp_path):
    (path := tmp_path / "cut.rules").write_bytes("format 1".encode("utf-16")[:-1])
    with pytest.raises(games.InputError, match=r"cut\.rules: .* cut short"):
        bots.load(f"rules({str(path)!r})").check(games.load("tictactoe"))


def test_a_polyglot_book_is_played_by_weight(tmp_path):
    ready = "e4 e5 Nf3 Nc6 Bc4 Bc5"
    entries = [("", "b2b3", 9), ("", "g2g3", 1), ("", "h2h4", 0), ("", "e2e5", 50)]
    spec = write_book(tmp_path / "x.bin", [*entries, (ready, "e1h1", 1)])
    bot = bots.load(spec, seed=1)
    moves = [bot.choose(after("chess")).move for _ in range(60)]
    # By weight, 54 ± 2.3 of the 60 are b3. If the weights were ignored, 30 ± 3.9 would be.
    assert set(moves) == {"b2b3", "g2g3"} and moves.count("b2b3") > 45
    castling = bot.choose(after("chess", ready))
    assert castling.move == "e1g1"
    assert castling.explanation == "From the book x.bin: O-O has weight 1 of 1."
    assert bot.choose(after("chess", "e4")).explanation is None


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"x" * 17, "size"), (random.Random(1).randbytes(1600), "out of order")],
    ids=["empty", "cut", "noise"],
)
def test_a_damaged_book_is_one_clear_line(tmp_path, data, cause):
    (tmp_path / "x.bin").write_bytes(data)
    with pytest.raises(InputError, match=f"x.bin is damaged.*{cause}"):
        bots.load(f"opener(random, book={str(tmp_path / 'x.bin')!r})").check(games.load("chess"))


@pytest.mark.parametrize(
    ("name", "spec", "cause"),
    [
        ("chess", "rules", "cover only the opening"),
        ("puzzle8", "rules", "no rules ship"),
        ("puzzle8", OPENER, "does not suit"),
        ("chess", "opener(then=astar)", "astar does not suit"),
        ("chess", "opener(random, rules='absent.rules')", "absent.rules: No such file"),
        ("chess", "opener(random, book='absent.bin')", "absent.bin: No such file"),
        ("go", "opener(random, book='absent.bin')", "no format for opening books"),
        ("go", f"opener(random, rules={str(SHIPPED / 'chess.rules')!r})", "illegal move 'Nf3'"),
    ],
)
def test_a_bot_that_cannot_play_says_why(name, spec, cause):
    with pytest.raises(InputError, match=cause):
        bots.load(spec).check(games.load(name))


def test_both_bots_play_a_match_and_draw_every_game(tmp_path):
    options = "--openings", "none", "--games", 4, "--jobs", 1, "--out", tmp_path / "run"
    result = arena_json("match", "tictactoe", "rules", OPENER, *options)
    assert (result["wins"], result["draws"], result["losses"]) == (0, 4, 0)


def test_the_manual_lists_every_fact_and_its_example_works():
    page = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    for name in GAMES:
        for pattern in vocabulary_of(games.load(name)).patterns().values():
            assert f"`{pattern}`" in page
    [example] = re.findall(r"```text\n(format 1\n.*?)```", page, re.DOTALL)
    adviser = Adviser(example, games.load("othello"))
    assert Advice(adviser, after("othello", "f5"), "backward").plays
