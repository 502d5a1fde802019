"""Variations and notes, through reading, editing and writing."""

import pickle
import random
from dataclasses import replace

import pytest

import games
from games import InputError, formats
from games.record import Record
from tests.support import random_game

STUDY = """[Event "Study"]
[ECO "?"]
[Odd-Name "kept"]
[Annotator "Ann"]
[Annotator "Bob"]

{Two

paragraphs} 1. e4! {[%clk 0:05:00]} {[%cal Ge2e4]} ({Or} 1. d4 $14 (1. c4) 1... d5 {solid})
1... e5?! ± ; a } brace
2. Nf3 *
"""
REVIEW = (
    "(;GM[1]FF[4]SZ[5]KM[6.50]GN[Lesson]AN[Ann]TM[600]OT[5x30]GC[A note]XY[a\\]b][c]"
    ";B[cc]BL[598]TE[1]C[Good.\n](;LB[bb:A]TR[cc]C[Look];W[bb];AE[bb]AW[dd]PL[W];W[tt])"
    "(;W[dd];W[de])(;W[zz];B[aa]))"
)


def outline(record):
    return [(depth, node.move) for depth, node in record.tree().walk()]


def test_a_pgn_keeps_its_variations_comments_glyphs_and_tags(read):
    [record] = read(STUDY)
    assert record.moves == ("e2e4", "e7e5", "g1f3")
    root = record.tree()
    e4, d4, c4 = root.children
    assert root.comments == ["Two\n\nparagraphs"] and root.properties == {"Annotator": ("Bob",)}
    assert (e4.glyphs, e4.comments) == ([1], ["[%clk 0:05:00]", "[%cal Ge2e4]"])
    assert (d4.move, d4.starting_comments, d4.glyphs, c4.move) == ("d2d4", ["Or"], [14], "c2c4")
    assert d4.children[0].position == record.start.play("d4").play("d5")
    assert (e4.children[0].glyphs, e4.children[0].comments) == ([6, 16], ["a } brace"])
    assert record.tags == {"Event": "Study", "ECO": "?", "Odd-Name": "kept", "Annotator": "Ann"}
    assert read(formats.write(record)) == [record]
    assert record != replace(record, source=None)


def test_an_sgf_keeps_its_properties_and_its_set_up_and_markup_nodes(read):
    [record] = read(REVIEW)
    assert (record.moves, record.comments) == (("C3", "B4", "pass"), {1: "Good. Look"})
    [move] = record.tree().children
    markup, side, broken = move.children
    assert (move.glyphs, move.properties) == ([1], {"BL": ("598",)})
    assert (markup.move, markup.properties) == ("", {"LB": ("bb:A",), "TR": ("cc",)})
    assert "not White's turn" in side.children[0].flag
    assert broken.position is None and "'zz' is not a point" in broken.flag
    text = formats.write(record)
    for piece in ("KM[6.50]", "GN[Lesson]", "OT[5x30]", "XY[a\\]b][c]", "AE[bb]", "W[tt]", "W[zz]"):
        assert piece in text
    assert read(text) == [record]


def test_changed_fields_of_an_sgf_are_written_beside_what_it_had(read):
    [record] = read("(;SZ[5]PB[ Ann ]RE[]GC[A note];B[cc])")
    changed = replace(record, result="B+R", players=("Cy", "Di"), tags={"Annotator": "Ed"})
    text = formats.write(changed)
    [found] = read(text)
    assert (found.result, found.players, found.tags) == ("B+R", ("Cy", "Di"), changed.tags)
    assert "A note" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. 11-15* (!) (1. 9-14 22-17) 23-19 *", ["11-15", "23-19", "9-14", "22-17"]),
        ('[FEN "B:W6,7,14,15:B2"] 1. 2x9x18 (1. 2x18 6-1) *', ["2x9x18", "2x11x18", "6-1"]),
        ("1. d3 c3 2. b3 b2 3. f5 a3 4. a1 c1 5. e3 (5. f6) *", ["c1", "pass", "e3", "f6"]),
        ("1. e4 (1. d5 Nf6) (1. d4 --) *", ["e2e4", "d5", "Nf6", "d2d4", "--"]),
        ("(1. d4) 1. e4 *", ["e2e4", "d2d4"]),
    ],
)
def test_variations_as_people_write_them(read, text, expected):
    [record] = read(text)
    assert [move for _, move in outline(record)][-len(expected) :] == expected
    assert read(formats.write(record)) == [record]


def test_words_in_round_brackets_and_unknown_signs_become_comments(read):
    [record] = read("1. e4 (best by test) <=> ({so}) e5 *")
    assert record.tree().children[0].comments == ["<=>", "so", "best by test"]


def test_ggf_keeps_its_evaluations_times_and_other_properties(read):
    [record] = read("(;GM[Othello]RB[2196.37]TI[05:00]B[f5//0.5]W[d6/2.39/1]C[fine];)")
    assert record.tags == {"RB": "2196.37", "TI": "05:00"}
    comments = [node.comments for node in record.tree().main_line()]
    assert comments == [[], ["[%emt 0.5]"], ["[%eval 2.39] [%emt 1]", "fine"]]
    assert read(formats.write(record)) == [record]


@pytest.mark.parametrize("spec", ["tictactoe", "checkers", "othello", "chess", "go5"])
def test_side_lines_can_be_added_commented_promoted_and_deleted(read, spec):
    record = Record.of(random_game(games.load(spec), seed=1, plies=3))
    root = record.tree()
    first = root.play(record.moves[0])
    other = next(move for move in first.position.legal_moves() if move != record.moves[1])
    side = first.play(other)
    side.comments.append("Also\ngood")
    side.glyphs += [5, 14]
    varied = record.with_tree(root)
    assert varied.moves == record.moves and varied != record
    assert read(formats.write(varied)) == [varied]
    side.promote()
    promoted = record.with_tree(root)
    assert (promoted.moves, promoted.comments) == ((record.moves[0], other), {2: "Also\ngood"})
    assert read(formats.write(promoted)) == [promoted]
    side.delete()
    assert record.with_tree(root) == record and len(outline(varied)) == 5


def test_a_promoted_variation_keeps_what_was_said_before_it(read):
    [record] = read("1. e4 e5 ({Or} 1... c5) *")
    root = record.tree()
    root.children[0].children[1].promote()
    promoted = record.with_tree(root)
    assert promoted.comments == {1: "Or"} and read(formats.write(promoted)) == [promoted]


def test_a_line_that_cannot_be_replayed_cannot_be_the_main_line(read):
    [record] = read("1. e4 (1. d5) *")
    root = record.tree()
    root.children[1].promote()
    with pytest.raises(InputError, match="cannot go through 'd5': illegal move"):
        record.with_tree(root)


def test_replacing_the_main_lines_fields_keeps_the_rest_of_the_tree(read):
    [record] = read("1. e4 {a} {b} e5 {c} (1... c5 {d}) *")
    noted = replace(record, comments={**record.comments, 2: "new"})
    assert "1. e4 {a} {b} 1... e5 {new} (1... c5 {d}) *" in formats.write(noted)
    end = record.start.play("d4")
    other = replace(record, positions=tuple(end.trail()), moves=end.history)
    assert "1. d4 (1. e4 {a} {b} 1... e5 {c} (1... c5 {d})) *" in formats.write(other)


@pytest.mark.parametrize("spec", ["chess", "othello"])
def test_what_only_sgf_can_hold_is_refused_and_not_dropped(spec):
    record = Record.of(random_game(games.load(spec), seed=1, plies=2))
    root = record.tree()
    root.children[0].properties["TR"] = ("aa",)
    with pytest.raises(InputError, match="only SGF can hold"):
        formats.write(record.with_tree(root))


DEPTH = 3000
"""Three times Python's limit on recursion."""


@pytest.mark.parametrize(
    "text",
    [
        '[Game "puzzle8"][MoveList "1"][Position "012345678"] 1 ' + "(1 1 1 " * DEPTH + ")" * DEPTH,
        "1. e4 " + "(1. d4 " * DEPTH + ")" * DEPTH,
        "(;SZ[3]" + "(;N[a])(;N[b]" * DEPTH + ")" * DEPTH + ")",
    ],
    ids=["move list", "PGN", "SGF"],
)
def test_any_depth_of_nesting_is_read_written_and_pickled(read, text):
    [record] = read(text)
    assert len(outline(record)) > DEPTH
    assert read(formats.write(record)) == [record]
    root = read("(;SZ[3]" + "(;N[a]" * DEPTH + ")" * DEPTH + ")")[0].tree()
    assert pickle.loads(pickle.dumps(root)).rows() == root.rows()


def test_a_record_with_its_tree_can_be_pickled(read):
    for text in (STUDY, REVIEW):
        [record] = read(text)
        assert pickle.loads(pickle.dumps(record)) == record


@pytest.mark.parametrize("text", ["1. e4 (1. d4 d5) e5 *", "(;SZ[5](;B[aa];W[bb])(;B[cc];W[dd]))"])
def test_reading_and_writing_have_the_same_limit(read, monkeypatch, text):
    monkeypatch.setattr("games.formats.format.LONGEST_GAME", 4)
    [record] = read(text)
    assert read(formats.write(record)) == [record]
    monkeypatch.setattr("games.formats.format.LONGEST_GAME", 3)
    assert "more than 3 plies" in str(read(text)[0])
    with pytest.raises(InputError, match="more than 3 plies"):
        formats.write(record)


@pytest.mark.parametrize("plies", [13_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_a_very_long_game_reads_back(read, plies):
    end, chance = games.load("go13").start(), random.Random(1)
    while end.ply < plies:
        if moves := end.legal_moves():
            end = end.play(chance.choice([move for move in moves if move != "pass"] or moves))
        else:
            end = end.trail()[-100]  # Neither side had a move: go back, and play differently.
    [found] = read(formats.write(Record.of(end)))
    assert (found.moves, found.end, found.flagged) == (end.history, end, {})
