"""Nothing that a comment holds may change where a game begins or ends."""

import pytest

from games import InputError, formats

MOVES = {
    "chess": ("e4", "e5", "Nf3"),
    "checkers": ("11-15", "23-19", "8-11"),
    "othello": ("f5", "d6", "c3"),
}
COMMENTS = [
    "The king's\npawn",
    "one\n\ntwo",
    "as in\n1. d4 d5\n2. c4",
    "it ended\n1-0\n\nthere *",
    'see [White "Tal"]',
    'see\n[Event "Riga"]\n\n[White "Tal"]\nagain',
    "or\ne6\n% and ; (",
]
LAYOUTS = [
    "{{Start}} 1. {0} {{{note}}} {1} 2. {2} *",
    "{{Start}}\n1. {0} {{{note}}}\n{1} 2. {2}",
    "  {{Start}} 1. {0} {{{note}}}\n  {1}\n  2. {2} *",
    "{{Start}} {0} {{{note}}} {1} {2}",
    '[Round "1"]\n\n{{Start}} 1. {0} {{{note}}} {1} 2. {2} *',
]


def test_a_game_with_no_tags_opens_with_a_comment_and_has_one_of_two_lines(read):
    text = "{Start} 1. e4 {The king's\npawn} (1. d4 {Closed} d5 (1... Nf6 2. c4)) e5 2. Nf3 *"
    (record,) = read(text)
    assert record.moves == ("e2e4", "e7e5", "g1f3")
    assert record.comments == {0: "Start", 1: "The king's pawn"}
    assert "(1. d4 {Closed} 1... d5 (1... Nf6 2. c4))" in " ".join(formats.write(record).split())


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("game", MOVES)
def test_each_of_two_games_keeps_its_moves_and_its_comments(read, game, layout):
    for note in COMMENTS:
        text = layout.format(*MOVES[game], note=note)
        first, second = read(f"{text}\n\n{text}\n")
        for record in (first, second, *read(formats.write(first))):
            assert (record.start.game.name, len(record.moves)) == (game, 3)
            assert record.comments == {0: "Start", 1: " ".join(note.split())}


def test_a_comment_between_games_belongs_to_the_nearer(read):
    records = read("1. e4 e5\n{End}\n\n1. d4 d5 * {Draw?}\n{Start} 1. c4 e5 2. g3")
    assert [each.comments for each in records] == [{2: "End"}, {2: "Draw?"}, {0: "Start"}]


@pytest.mark.parametrize("tags", ["", '\n[Event "a"]\n'])
def test_a_comment_that_is_never_closed_spoils_only_its_own_game(read, tags):
    broken, good = read(f"{tags}e4 {{open e5\n{tags}d4 {{closed}} d5\n")
    assert isinstance(broken, InputError) and "never closed" in str(broken)
    assert good.moves == ("d2d4", "d7d5")
