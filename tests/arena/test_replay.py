import json

from tests.support import arena


def test_a_bad_game_keeps_its_place_and_the_rest_load(tmp_path):
    file = tmp_path / "games.txt"
    file.write_text("b2 a1 1-0\nb2 b2\nc3\n")
    finished = arena("replay", file, "--json")
    first, bad, last = json.loads(finished.stdout)
    expected = {"game": "tictactoe", "plies": 2, "position": "....X.O..", "result": "1-0"}
    assert expected.items() <= first.items() and last["plies"] == 1 and bad["position"] is None
    assert finished.returncode == 0 and "game 2: ply 2: illegal move 'b2'" in finished.stderr
    assert "....X.O.." in arena("replay", file).stdout


def test_a_file_in_which_nothing_loads_is_bad_input(tmp_path):
    (tmp_path / "big.sgf").write_text("(;B[pd])")
    finished = arena("replay", tmp_path / "big.sgf")
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert "sizes 2 to 13" in finished.stderr


def test_a_long_file_says_that_it_is_being_replayed(tmp_path):
    (tmp_path / "many.txt").write_text("b2 a1\n" * 1002)
    finished = arena("replay", tmp_path / "many.txt")
    assert "Replaying many.txt" in finished.stderr
    numbers = [line.split()[0] for line in finished.stdout.splitlines()[1:]]
    assert numbers == [str(number) for number in range(1, 1003)]


def test_a_refused_game_has_every_field_and_a_doubtful_komi_is_named(tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[5]KM[75]PB[Dvořák])(;B[pd])", "cp1250")
    finished = arena("replay", tmp_path / "a.sgf", "--json", "--encoding", "cp1250")
    good, bad = json.loads(finished.stdout)
    assert good["players"][0] == "Dvořák" and "game 1: KM[75] is an unlikely" in finished.stderr
    assert bad == {**dict.fromkeys(good), "number": 2, "error": bad["error"]}
