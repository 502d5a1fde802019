"""Reading a position from a picture."""

import io
import json
import random

import chess
import chess.svg
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageOps

import games
from arena.cli.options import set_up
from arena.pictures import decoding, network
from arena.pictures.files import open_picture
from arena.pictures.reading import read, read_any
from engines.weights import Weights
from games.arranging import cells_of
from games.errors import InputError
from tests.arena.pictures import screenshots
from tests.arena.pictures.screenshots import at_hand, drawn
from tests.support import arena

ITALIAN = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 0 1"
ENDGAME = "8/2K5/8/3P4/5p2/8/4k3/8 b - - 0 1"
"""Each king is in the other's half, so the pieces mislead about which way up the board is."""


def saved(image, folder, name="board.png", **options):
    image.save(folder / name, **options)
    return folder / name


def text_of(reading):
    return str(reading.position(reading.player))


@pytest.mark.parametrize(
    "name", ["chess", "checkers", "othello", "go", "go5", "go13", "puzzle8", "puzzle15"]
)
def test_screenshots_are_read_whatever_game_is_expected(name):
    for seed, expected in enumerate([name, name, name, "tictactoe"]):
        position, _, (data, _) = screenshots.sample(name, at_hand(), seed)
        reading = read_any(Image.open(io.BytesIO(data)), games.load(expected))
        assert reading.game == position.game
        assert tuple(map(tuple, reading.cells)) == cells_of(position)


def test_the_ranks_numbers_or_else_the_pieces_show_which_way_up_a_chessboard_is():
    game = games.load("chess")
    for is_turned in (False, True):
        for text, has_coordinates in ((ENDGAME, True), (ITALIAN, False)):
            picture = drawn("chess", text, is_turned=is_turned, has_coordinates=has_coordinates)
            reading = read(picture, game)
            assert reading.is_turned == is_turned
            assert text_of(reading).split()[0] == text.split()[0]


def test_grey_chessmen_are_made_black_and_black_ones_are_left():
    found = logits("chess", ["K", "k"])
    cells = np.stack([np.full((32, 32, 3), shade, np.uint8) for shade in (255, 90)])
    darker = decoding.blackened(found, cells)
    assert darker[:, 0, 0, 0].tolist() == pytest.approx([255, 0], abs=1)
    assert decoding.blackened(found, darker) is None


def test_a_chessman_goes_to_the_side_whose_colour_it_has():
    found = logits("chess", [*"KQRBkqrb", *"." * 56])
    found[7, network.WHITENESS] = 2
    cells = np.full((64, 32, 32, 3), 128, np.uint8)
    cells[:4, 8:24, 8:24], cells[4:8, 8:24, 8:24] = (230, 200, 90), (70, 70, 70)
    assert "".join(decoding.chess(found, cells).symbols[:8]) == "KQRBkqrb"


def test_a_checkers_board_may_be_turned_or_mirrored():
    text = "B:W18,21,22,25,29,K30:B1,2,6,9,K23"
    picture = drawn("checkers", text, has_coordinates=False)
    for each in (picture, ImageOps.mirror(picture), drawn("checkers", text, is_turned=True)):
        assert text_of(read(each, games.load("checkers"))) == text


def test_the_squares_numbers_show_which_way_up_a_checkers_board_is():
    position = games.load("checkers").parse("B:W9,10,K23:B21,22,K14")
    for is_turned in (False, True):
        diagram = screenshots.Diagram(position, at_hand(), random.Random(0), is_turned, True)
        assert text_of(read(diagram.image, position.game)) == str(position)


@pytest.mark.parametrize(
    ("name", "moves"),
    [("chess", "e4 f5 Qh5+"), ("othello", "f5"), ("othello", "f5 f6"), ("go", "E5"), ("go", "")],
)
def test_the_mover_is_guessed_from_a_check_or_a_count(name, moves):
    position = games.load(name).start().play_all(moves.split())
    assert read(drawn(name, str(position)), position.game).player == position.player


def logits(kind, labels):
    """Make up outputs that favour one label for each cell, with a second choice after a slash."""
    found = np.zeros((len(labels), network.WHITENESS + 1))
    for row, each in zip(found, labels, strict=True):
        for label, logit in zip(each.split("/"), (9, 8), strict=False):
            row[network.HEADS[kind].start + network.LABELS[kind].index(label.lower())] = logit
        row[network.WHITENESS] = 6 if each.isupper() else -6
    return found


def test_decoding_finds_one_king_each_no_pawn_on_an_end_rank_and_each_tile_once():
    board = ["q/k", "q", "p/b", *"." * 59, "K/Q", "K"]
    symbols, chances = decoding.chess(logits("chess", board), np.zeros((64, 32, 32, 3)))
    assert "".join(symbols).replace(".", "") == "kqbQK"
    assert np.flatnonzero(chances < 0.5).tolist() == [0, 2, 62]
    symbols, _ = decoding.tiles(
        logits("tiles", ["1", "2", "3", "4", "5", "6", "1/7", "8", "."]), None
    )
    assert "".join(symbols) == "12345678."


def test_every_common_kind_of_file_gives_the_same_position(tmp_path):
    picture = drawn("chess", ITALIAN)
    sideways = Image.Exif()
    sideways[ExifTags.Base.Orientation] = 6
    clear = picture.convert("RGBA").crop((-90, -40, picture.width + 20, picture.height + 70))
    deep = Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)
    paths = [saved(picture, tmp_path, f"a.{each}") for each in ("gif", "bmp", "webp", "tif", "JPG")]
    paths += [
        saved(picture.rotate(90), tmp_path, "sideways.jpg", exif=sideways),
        saved(picture.convert("CMYK"), tmp_path, "print.jpg"),
        saved(clear, tmp_path, "clear.png"),
        saved(deep, tmp_path, "deep.png"),
        saved(picture.resize((2400, 2400)), tmp_path, "large.bmp"),
        saved(picture, tmp_path, "misnamed.png", format="JPEG"),
    ]
    for path in paths:
        assert text_of(read(open_picture(path), games.load("chess"))) == ITALIAN, path.name


def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path):
    whole = saved(drawn("chess", ITALIAN), tmp_path)
    (tmp_path / "cut.png").write_bytes(whole.read_bytes()[:2000])
    (tmp_path / "board.svg").write_text(chess.svg.board())
    saved(screenshots.page((900, 700), at_hand().fonts[0], random.Random(1)), tmp_path, "page.png")
    saved(Image.new("RGB", (1, 1)), tmp_path, "dot.png")
    saved(Image.new("1", (9000, 9000)), tmp_path, "huge.png")
    saved(Image.new("1", (20000, 20000)), tmp_path, "vast.png")
    nineteen = Image.new("RGB", (600, 600), "burlywood")
    for at in range(30, 571, 30):
        ImageDraw.Draw(nineteen).line((30, at, 570, at), "black")
        ImageDraw.Draw(nineteen).line((at, 30, at, 570), "black")
    saved(nineteen, tmp_path, "go19.png")
    saved(drawn("puzzle8(goal='2 1 3 4 5 6 7 8 0')", "2 1 3 4 5 6 7 8 0"), tmp_path, "odd.png")
    cases = [
        ("chess", "cut.png", "cut.png is damaged"),
        ("chess", "board.svg", "not a picture of these kinds: PNG"),
        ("chess", "page.png", "found no board in page.png"),
        ("go", "dot.png", "found no board in dot.png"),
        ("chess", "huge.png", "huge.png is too large"),
        ("chess", "vast.png", "vast.png is too large"),
        ("go", "go19.png", "not of a size that is played here"),
        ("othello", "board.png", "shows a board of chess, not of othello"),
        ("tictactoe", "board.png", "but not for tictactoe"),
        ("chess", "board.png blak", "did you mean 'black'"),
        ("puzzle8", "odd.png", 'was read as "2 1 3/4 5 6/7 8 .", but it is unsolvable'),
    ]
    for game, name, cause in cases:
        with pytest.raises(InputError, match=cause):
            set_up(game, f"{tmp_path}/{name}")


def test_a_command_says_what_it_read_and_assumed_and_needs_no_torch(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    path = saved(drawn("chess", ITALIAN), tmp_path, "my shot.png")
    finished = arena("perft", "chess", 1, "--position", path, "--moves", "O-O", "--json")
    assert json.loads(finished.stdout)["position"] == ITALIAN
    for said in (ITALIAN, "White is to move", "from White's side", "White O-O"):
        assert said in finished.stderr
    assert "torch" not in finished.stderr


def test_words_after_the_name_say_who_moves_and_turn_the_board(tmp_path):
    path = saved(drawn("chess", ENDGAME, is_turned=True, has_coordinates=False), tmp_path)
    assert str(set_up("chess", f"{path} Black turned")) == ENDGAME


def test_a_smudged_cell_is_named_as_doubtful(tmp_path, capsys):
    start = games.load("othello").start()
    diagram = screenshots.Diagram(start, at_hand(), random.Random(1))
    ImageDraw.Draw(diagram.image).circle(diagram.pixel(3.5, 3.5), diagram.pitch * 0.42, "gray")
    set_up("othello", str(saved(diagram.image, tmp_path)))
    assert "Doubtful  d4\n" in capsys.readouterr().err


def test_numpy_runs_the_network_that_torch_trains():
    torch = pytest.importorskip("torch")
    from arena.pictures.training import __main__ as training

    cells = np.random.default_rng(1).integers(256, size=(training.BATCH, 32, 32, 3), dtype=np.uint8)
    model = training.fit(cells, np.array([training.targets("chess", "Q")] * len(cells)), 3, 1)
    theirs = model(torch.from_numpy(network.planes(cells)).permute(0, 3, 1, 2)).detach().numpy()
    weights = {name: each.astype(np.float32) for name, each in training.export(model).items()}
    assert network.outputs(cells, weights) == pytest.approx(theirs, abs=0.02)
    shipped = Weights.read(network.WEIGHTS)
    assert shipped.about["command"].startswith("python -m arena.pictures.training FOLDER --boards")
