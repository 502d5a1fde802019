"""Plain words: the tagger, and whole sentences on real boards."""

import random
from pathlib import Path

import pytest

import games
from engines.language.dialogue import understand
from engines.language.lexicon import lexicon_of
from engines.language.meaning import ASK, PLAY
from engines.language.scene import Scene
from engines.language.tagger import tag
from games.errors import InputError
from tests.benchmarks.phrases import cases, misses, outcome
from tests.support import EXAMPLE, random_game

PHRASES = Path(__file__).with_name("phrases")
GAMES = ["chess", "checkers", "othello", "go5", "tictactoe", "puzzle8"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("take the pawn with the knight", "VERB DET NOUN ADP DET NOUN"),
        ("castle", "VERB"),
        ("move the castle back one", "VERB DET NOUN ADV NUM"),
        ("the back one", "DET ADJ PRON"),
        ("push a pawn", "VERB DET NOUN"),
        ("push the a pawn", "VERB DET PROPN NOUN"),
        ("why not Nf3?", "WH PART PROPN"),
    ],
)
def test_a_words_neighbours_decide_its_part_of_speech(text, tags):
    words, _ = tag(text, Scene(games.load("chess").start()))
    assert [word.tag for word in words] == tags.split()


def test_the_grammars_own_phrases_are_understood():
    assert misses(PHRASES / "grammar.txt") == []


@pytest.mark.parametrize("path", sorted(PHRASES.iterdir()), ids=lambda path: path.name)
def test_no_phrase_plays_a_move_that_was_not_meant(path):
    assert [each for each in misses(path) if each[2].startswith(PLAY)] == []


def test_no_order_plays_once_it_is_negated_or_asked():
    orders = [case[:3] for case in cases(PHRASES / "grammar.txt") if case[3].startswith(PLAY)]
    forms = ("don't {}", "{}?", "should I {}", "{}, or maybe not", "I would never {}", "if I {}")
    for (position, is_flipped, text), form in zip(orders, forms * len(orders), strict=False):
        changed = form.format(text.split(" > ")[0])
        assert not outcome(position, is_flipped, changed)[0].startswith(PLAY), changed


@pytest.mark.parametrize("name", GAMES)
def test_every_legal_move_is_read_in_its_own_notation(name):
    game = games.load(name)
    for position in random_game(game, 1, 30).trail()[::6]:
        for move in position.legal_moves():
            shown = game.display_move(position, move)
            for text in (move, shown, f"please play {shown}"):
                meaning = understand(position, text)
                assert (meaning.intent, meaning.moves) == (PLAY, (move,)), text


@pytest.mark.parametrize("name", GAMES)
def test_any_jumble_of_words_gets_a_legal_meaning_or_one_line(name):
    game, chance = games.load(name), random.Random(1)
    senses = [word for words in lexicon_of(game).senses.values() for word in words]
    by_sort = {
        word.sort: [each.text for each in senses if each.sort == word.sort] for word in senses
    }
    positions = random_game(game, 2, 40).trail()
    pools = [
        *by_sort.values(),
        [*Scene(positions[0]).cells],
        ["?", "0", "99", "-", "é", "x9-", ">"],
    ]
    position, asked = positions[0], None
    for _ in range(400):
        position = position if asked else chance.choice(positions)
        text = " ".join(chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, 4)))
        try:
            meaning = understand(position, text, asked)
        except InputError as refusal:
            assert str(refusal) and "\n" not in str(refusal)
        else:
            assert {*meaning.moves} <= {*meaning.position.legal_moves()}
            asked = meaning if meaning.intent == ASK else None


def test_a_users_game_needs_no_words_of_its_own():
    start = games.load(EXAMPLE / "connect_four.py").start()
    for text, move in (("drop it in the middle", "4"), ("column 2", "2"), ("play 7", "7")):
        assert understand(start, text).moves == (move,)


@pytest.mark.parametrize(
    ("game", "moves", "text", "reason"),
    [
        ("chess", "", "castle", "needs empty squares between the king and the rook"),
        ("chess", "", "queen to d4", "d2|way|block"),
        ("chess", "", "take the pawn", "nothing can be captured"),
        ("checkers", "11-15 22-18", "move 9 to 13", "a jump is compulsory"),
        ("othello", "", "play in the top left corner", "it flips no disc"),
        ("tictactoe", "b2", "centre", "that cell is taken"),
    ],
)
def test_an_order_that_cannot_be_played_says_why(game, moves, text, reason):
    with pytest.raises(InputError, match=reason):
        understand(games.load(game).start().play_all(moves.split()), text)
