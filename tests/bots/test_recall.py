"""`recall`, and the associative memory under it."""

import gzip

import numpy as np
import pytest

import bots
import games
from engines.recall import collection
from engines.recall.memory import AssociativeMemory, Tally
from games import formats
from games.errors import InputError
from games.record import Record
from games.tictactoe.game import TicTacToe
from tests.support import random_game


def after(game, moves):
    return games.load(game).start().play_all(moves.split())


@pytest.fixture
def stored(tmp_path):
    """Write a file, given each game's moves and result."""

    def write(game, *played):
        records = (
            Record.of(after(game, moves), result, ("Ann", "Bob")) for moves, result in played
        )
        path = tmp_path / f"{len([*tmp_path.iterdir()])}{formats.suffix(games.load(game))}"
        path.write_text("".join(map(formats.write, records)))
        return path

    return write


def recalled(path, position, distance=4):
    return AssociativeMemory.of(path, position.game).recall(position, distance)


def choice(path, position, **options):
    bot = bots.load("recall", 1, games=str(path), then="alphabeta(nodes=300)", **options)
    return bot.choose(position)


def test_it_counts_each_moves_results_for_the_mover_through_transpositions(stored):
    path = stored(
        "chess",
        ("d4 d5 Nf3 Nf6", "0-1"),
        ("Nf3 d5 d4 Nf6", "1/2-1/2"),
        ("Nf3 d5 d4 Nf6 Ng1 Ng8 Nf3 Nf6", "*"),
        ("d4 d5 Nf3 e6", "1-0"),
        ("e4 e5", "1-0"),
    )
    found = recalled(path, after("chess", "d4 d5 Nf3"))
    assert found.is_same and [each.game.number for each in found] == [1, 2, 3, 4]
    assert found.tallies == [Tally("g8f6", 3, 1, 1, 0), Tally("e7e6", 1, 0, 0, 1)]


def test_many_good_games_outweigh_one_win_and_the_games_are_named(stored):
    path = stored("chess", ("c4", "1-0"), *[("d4", "1-0")] * 6, *[("d4", "0-1")] * 4, ("e4", "0-1"))
    made = choice(path, after("chess", ""))
    assert made.move == "d2d4"
    assert made.explanation == (
        "Recalled d4 from this position in 0.pgn: 6 won, 4 lost. See game 2 (Ann - Bob, "
        "1-0), game 3 (Ann - Bob, 1-0), game 4 (Ann - Bob, 1-0) and 7 more."
    )


def test_the_only_move_that_was_tried_is_played_if_it_held_its_own(stored):
    path = stored("chess", *[("e4", "1-0")] * 2, *[("e4", "0-1")] * 3, ("e4", "*"))
    assert "2 won, 3 lost, 1 with no result" in choice(path, after("chess", "")).explanation


def test_it_hands_over_if_nothing_is_near_or_nothing_scored(stored):
    path = stored("chess", ("e4 e5", "1-0"))
    for moves in ("e4", "a4 h5 Ra3 Rh6 Rb3"):
        position = after("chess", moves)
        made, bare = choice(path, position), bots.load("alphabeta(nodes=300)", 1).choose(position)
        assert (made.move, made.explanation) == (bare.move, None)


def test_a_blunder_that_won_a_game_is_not_repeated(stored):
    made = choice(stored("chess", ("e4 e5 Ba6", "1-0")), after("chess", "e4 e5"))
    assert made.move != "f1a6" and "Recalled Ba6, but" in made.explanation


def test_a_similar_positions_move_is_played_only_where_it_is_sound(stored):
    path = stored("chess", *[("e4 e5 Nf3 Nc6 Bb5", "1-0")] * 30)
    sound, unsound = (after("chess", f"e4 e5 Nf3 {move}") for move in ("Nc6 h3 h6", "a6"))
    assert "Recalled Bb5 from a similar position (4 or more" in choice(path, sound).explanation
    assert choice(path, sound, distance=3).explanation is None
    assert recalled(path, unsound).tallies[0].move == "f1b5" != choice(path, unsound).move


@pytest.mark.parametrize(
    ("game", "played", "asked", "move"),
    [
        ("othello", "f5 d6 c3", "d3 c5", "f6"),
        ("tictactoe", "a1 b1 a2", "c3 c2", "b3"),
        ("go5", "B2 C2 B3", "D4 D3", "C4"),
        ("chess", "e4 c5", "d4", None),
        ("chess", "e4 c5", "Nf3 e6 Ng1 e5", "c2c4"),
        ("checkers", "11-15 22-18 15x22", "11-15 22-18", "15x22"),
    ],
)
def test_positions_are_the_same_up_to_symmetry(stored, game, played, asked, move):
    found = recalled(stored(game, (played, "1-0")), after(game, asked), 0)
    assert [each.move for each in found.tallies] == ([move] if move else [])


def test_moves_that_mirror_each_other_are_one_and_promotions_are_not(stored, tmp_path):
    path = stored("othello", ("f5", "1-0"), ("f5", "0-1"), ("d3", "1-0"))
    assert recalled(path, after("othello", "")).tallies == [Tally("f5", 3, 2, 0, 1)]
    start = games.load("chess").parse("7k/P7/8/8/8/8/8/7K w - - 0 1")
    path = tmp_path / "promotions.pgn"
    path.write_text("".join(formats.write(Record.of(start.play(f"a7a8{to}"))) for to in "rqr"))
    assert [(each.move, each.games) for each in recalled(path, start).tallies] == [
        ("a7a8r", 2),
        ("a7a8q", 1),
    ]


def test_the_scan_finds_what_comparing_every_board_does(tmp_path):
    game, path = games.load("othello"), tmp_path / "games.txt"
    ends = [random_game(game, seed, 14) for seed in range(15)]
    path.write_text("".join(formats.write(Record.of(end)) for end in ends))
    found_any = 0
    for asked in (end.trail()[11].play(end.trail()[11].legal_moves()[0]) for end in ends):
        targets = np.zeros((8, 8), bool)
        for move in asked.legal_moves():
            targets[game.clicks(asked, move)[0]] = True
        images = [
            [np.rot90(each.T if flips else each, turns) for each in (asked.grid, targets)]
            for flips in (0, 1)
            for turns in range(4)
        ]
        expected = {}
        for number, end in enumerate(ends, 1):
            near = [
                int((grid != before.grid).sum())
                for before, move in zip(end.trail(), end.history, strict=False)
                for grid, legal in images
                if legal[game.clicks(before, move)[0]]
            ]
            if min(near, default=99) <= np.count_nonzero(asked.grid) // 4:
                expected[number] = min(near)
        if 0 not in expected.values():
            assert {
                each.game.number: each.distance for each in recalled(path, asked, 64)
            } == expected
            found_any += bool(expected)
    assert found_any


def test_a_game_with_no_encoding_recalls_the_same_position(stored, monkeypatch):
    path = stored("tictactoe", ("a1 b1 a2", "1-0"))
    monkeypatch.setattr(TicTacToe, "encoding", None)
    assert recalled(path, after("tictactoe", "a1 b1")).tallies == [Tally("a2", 1, 1, 0, 0)]
    assert not recalled(path, after("tictactoe", "c3 c2"))


def test_go_games_count_whatever_their_komi(stored):
    path = stored("go5(komi=0.5)", ("C3", "1-0"))
    assert recalled(path, after("go5", "")).tallies[0].move == "C3"


def test_a_large_file_is_read_once_and_again_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(collection, "LARGEST_UNCACHED_BYTES", 0)
    for module in ("tables", "folders"):
        monkeypatch.setattr(f"games.plumbing.{module}.cache_folder", lambda name: tmp_path)
    game, path = games.load("chess"), tmp_path / "games.pgn.gz"
    text = '[Event "a"]\n\n1. e4 e5 1-0\n\n[Event "b"]\n\n1. e5 *\n\n'
    path.write_bytes(gzip.compress(f'{text}[White "Zoë"]\n\n1. d4 {{Good}} -- 2. c4 *'.encode()))
    first = collection.Collection.read(path, game)
    with monkeypatch.context() as patch:
        patch.delattr(formats, "read")
        second = collection.Collection.read(path, game)
    assert second.games == first.games and second.skipped == 1
    assert [(each.number, each.plies, each.title) for each in second.games] == [
        (1, 2, "Game 1"),
        (3, 1, "Zoë - ?"),
    ]
    assert second.record(second.games[1]).comments == {1: "Good"}
    path.write_bytes(gzip.compress(text.encode()))
    assert len(collection.Collection.read(path, game).games) == 1
    with pytest.raises(InputError, match="has changed"):
        second.record(second.games[1])


def test_a_file_that_is_of_no_use_is_refused_before_the_game(stored, tmp_path):
    chess, othello = games.load("chess"), stored("othello", ("f5 d6", "1-0"))
    for options, words in (
        ({}, "needs a file of games"),
        ({"games": str(othello)}, "it is of othello, not chess"),
        ({"games": str(stored("chess", ("", "*")))}, "no game that has a move"),
        ({"games": str(tmp_path / "absent.pgn")}, "absent.pgn: No such file"),
        ({"games": str(tmp_path)}, "Is a directory"),
    ):
        with pytest.raises(InputError, match=words):
            bots.load("recall", **options).check(chess)
