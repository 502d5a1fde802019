"""A file that is opened and saved loses nothing."""

import gzip
import zipfile

import pytest

from games import formats
from games.formats.saving import Place, in_place, new_file
from games.record import Record
from tests.arena.window.test_files import save_as

GAME = """[White "Ann"]\n[Result "1-0"]\n[Annotator "Cy"]

{Start} 1. e4 $1 {[%clk 0:05:00]} ({Or} 1. d4 {closed} d5) 1... e5 2. Nf3 {[%cal Gf3e5]} 1-0"""
BEFORE = (
    'My games\n\n[White "Иванов"]\n[Black "Петров"]\n\n1.c4   *\n\n[Event "Broken"]\n1. e5 *\n\n'
)
AFTER = '\n\n% the last\n[Variant "Atomic"]\n\n1. e4 *\n'
REVIEW = "(;SZ[5]GN[Lesson]TM[600];B[cc]C[Good](;W[bb];AB[aa]TR[aa];B[dd];LB[cc:A])(;W[dd]C[Or]))"


def save(window, path):
    window.app.toast.text, is_there = "", path.exists()
    save_as(window, path)
    if is_there:
        window.click("Replace")
    window.until(lambda: window.app.notice or window.dialog)
    assert window.app.notice == f"Saved {path.name}", window.dialog.text


def choose(window, path, row):
    window.drop(path)
    window.until(lambda: window.dialog.title == path.name)
    window.click(next(name for name in window.names() if name.startswith(f"row {row}:")))


def play_on(window, plies, *moves):
    """Play on from a ply, with a person on each side."""
    window.press(*["→"] * plies, "Ctrl+G")
    window.session.change_player(1 - window.session.position.player, "human")
    window.until(lambda: len(window.session.people) == 2)
    window.move(*moves)


def lines(record):
    return [
        " ".join(node.position.history) for _, node in record.tree().walk() if not node.children
    ]


@pytest.mark.parametrize(("name", "text"), [("a.pgn", GAME), ("a.sgf", REVIEW)])
def test_an_opened_game_is_saved_whole_elsewhere_and_over_the_original(
    window, tmp_path, name, text
):
    (path := tmp_path / name).write_text(text)
    [original] = formats.read(path)
    window.drop(path)
    for target in (path.with_stem("copy"), path.with_name(f"{name}.gz"), path):
        save(window, target)
        assert list(formats.read(target)) == [original]
    unpacked = gzip.decompress(path.with_name(f"{name}.gz").read_bytes())
    assert unpacked == path.with_stem("copy").read_bytes()
    assert path.read_text() == text


def test_moves_played_on_are_a_variation_in_the_original_whose_other_bytes_stay(window, tmp_path):
    before, after = (each.replace("\n", "\r\n").encode("cp1251") for each in (BEFORE, AFTER))
    (path := tmp_path / "study.pgn").write_bytes(before + GAME.encode() + after)
    original = list(formats.read(path))[2]
    choose(window, path, 2)
    play_on(window, 1, "c5", "Nc3")
    save(window, path)
    assert path.read_bytes().startswith(before) and path.read_bytes().endswith(after)
    saved = list(formats.read(path))[2]
    assert lines(saved) == ["e2e4 e7e5 g1f3", "e2e4 c7c5 b1c3", "d2d4 d7d5"]
    root = saved.tree()
    root.play("e4").play("c5").delete()
    assert saved.with_tree(root) == original
    window.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    window.move("c4")
    save(window, path)
    assert lines(list(formats.read(path))[2]) == [*lines(saved), "c2c4"]


def test_in_another_file_the_moves_played_are_the_main_line(window, tmp_path):
    (path := tmp_path / "a.pgn").write_text(GAME)
    window.drop(path)
    play_on(window, 2)
    window.press("Ctrl+Z")
    save(window, tmp_path / "back.pgn")
    assert list(formats.read(tmp_path / "back.pgn")) == list(formats.read(path))
    window.move("c5")
    save(window, tmp_path / "mine.pgn")
    [saved] = formats.read(tmp_path / "mine.pgn")
    assert lines(saved) == ["e2e4 c7c5", "e2e4 e7e5 g1f3", "d2d4 d7d5"]
    assert (saved.result, saved.tags) == ("*", {"Annotator": "Cy", "OriginalResult": "1-0"})


def test_playing_on_after_set_up_stones_in_a_collection_that_names_its_encoding(window, tmp_path):
    first = "(;CA[Shift_JIS]PB[表];B[pd])\n".encode("shift_jis")
    (path := tmp_path / "a.sgf").write_bytes(first + REVIEW.replace("Good", "可能").encode("sjis"))
    choose(window, path, 1)
    assert str(window.screen.line.positions[2]).startswith("X..../.O...")
    play_on(window, 4, "E1")
    save(window, path)
    saved = list(formats.read(path))[1]
    assert saved.moves == ("C3", "B4", "D2", "E1") and saved.comments == {1: "可能"}
    written = path.read_bytes().removeprefix(first).decode("shift_jis").replace("\n", "")
    assert "CA[Shift_JIS]" in written and ";AB[aa]TR[aa];B[dd];LB[cc:A];W[ee])(;C[Or]" in written


def test_a_game_played_to_its_end_gives_an_unfinished_record_its_result(window, tmp_path):
    (path := tmp_path / "a.pgn").write_text("1. f3 e5 2. g4 *")
    window.drop(path)
    play_on(window, 3, "Qh4")
    save(window, path)
    [saved] = formats.read(path)
    assert (saved.moves[-1], saved.result) == ("d8h4", "0-1")


def test_a_file_that_has_changed_since_it_was_opened_is_not_taken_for_the_original(
    window, tmp_path
):
    (path := tmp_path / "a.pgn").write_text(GAME)
    window.drop(path)
    path.write_text("1. d4 *")
    save_as(window, path)
    assert "All that it holds would be lost" in window.dialog.text


@pytest.mark.parametrize("name", ["lines.txt", "a.zip", "a.ggf"])
def test_a_file_that_cannot_take_the_change_is_left_alone(window, tmp_path, name):
    path = tmp_path / name
    path.write_text("(;GM[Othello]B[f5];)\n" * 2 if name == "a.ggf" else "e4 e5\nd4 d5\n")
    if name == "a.zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.pgn", "1. e4 *\n1. d4 *")
    data = path.read_bytes()
    choose(window, path, 0)
    play_on(window, 0, "c4")
    save_as(window, path)
    assert "cannot hold this change" in window.dialog.text and path.read_bytes() == data


@pytest.mark.parametrize("text", ["f5d6\nf5f6\nf5f4\n", "1. f5 d6 *\n1. f5 f6 *\n1. f5 f4 *\n"])
def test_an_othello_file_takes_a_variation_in_its_own_style(tmp_path, text):
    (path := tmp_path / "games").write_text(text)
    first, second, third = formats.read(path)
    root = second.tree()
    root.play("e6")
    changed = second.with_tree(root)
    path.write_bytes(in_place(Place(path, 2, second), changed).data)
    assert list(formats.read(path)) == [first, changed, third]


def test_what_a_format_cannot_hold_is_said_before_saving(window, tmp_path, monkeypatch):
    (path := tmp_path / "a.pgn").write_text(GAME)
    [record] = formats.read(path)
    assert new_file(tmp_path / "b.pgn", record).losses == ()
    bare = formats.write(Record.of(record.end))
    monkeypatch.setattr("games.chess.records.Pgn.write", lambda self, record: bare)
    window.drop(path)
    save_as(window, tmp_path / "b.pgn")
    assert "cannot hold the game's variations, comments, glyphs" in window.dialog.text
    assert not (tmp_path / "b.pgn").exists()


def test_a_named_encoding_and_a_doubtful_komi_reach_the_window(window, tmp_path):
    (path := tmp_path / "a.sgf").write_text("(;SZ[5]KM[75]PB[Dvořák];B[aa])", "cp1250")
    window.app.open_path(path, "cp1250")
    window.settle()
    assert window.session.name(0) == "Dvořák" and "unlikely komi" in window.app.notice
