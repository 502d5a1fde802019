"""Plain words in the move box."""

import pytest

from tests.arena.window.test_input import scripted


def say(window, text):
    """Type a sentence a key at a time, and return the reply."""
    for letter in text:
        window.type(window.screen.move_box.field.text + " ") if letter == " " else window.press(
            letter
        )
    window.press("Enter")
    box = window.screen.move_box
    window.until(lambda: not box.conversation.is_busy)
    return box.words


@pytest.fixture
def chess(window):
    window.start("chess")
    window.enter("e4", "e5", "Nf3", "Nc6", "d4", "a6")
    return window


def test_an_order_runs_no_shortcut_and_an_ambiguous_one_waits_for_its_reply(chess):
    asked = say(chess, "take the pawn on e5")
    assert asked == "Which do you mean: the knight on f3 (Nxe5) or the pawn on d4 (dxe5)?"
    assert len(chess.screen.line.moves) == 6
    say(chess, "the one on f3")
    say(chess, "use the knight to recapture")
    say(chess, "move the d pawn forward one")
    assert chess.screen.line.labels[6:] == ["Nxe5", "Nxe5", "d5"]
    assert chess.app.settings.theme == "dark" and not chess.app.settings.muted
    assert not chess.screen.move_box.is_open
    say(chess, "undo")
    assert chess.screen.line.labels[-1] == "Nxe5"


def test_questions_and_negated_orders_play_nothing_until_the_person_says_so(chess):
    assert "Nothing is played" in say(chess, "don't take with the knight")
    assert say(chess, "why not Bxa6?").startswith("Bxa6 ")
    assert chess.screen.move_box.conversation.reply.bad[0][1] == "f1a6"
    assert "chances" in say(chess, "who is winning?")
    assert say(chess, "was that good?").startswith("At Black's last move: ")
    hint = say(chess, "what should I do?")
    say(chess, "ok")
    assert len(chess.screen.line.moves) == 6
    chess.press("Ctrl+U")
    say(chess, "play it")
    assert hint.startswith(chess.screen.line.labels[6])


def test_a_question_back_is_forgotten_when_the_board_changes(chess):
    say(chess, "take on e5")
    chess.press("←")
    assert chess.controller.ply == 5 and chess.screen.move_box.conversation.asked is None
    assert "cannot move here" in say(chess, "take on d4 with the knight")


def test_what_is_not_understood_stays_to_be_mended(chess):
    assert say(chess, "zigzag about").startswith("I do not know 'zigzag'. Type a move")
    assert chess.screen.move_box.field.text == "zigzag about"


def test_a_sentence_waits_for_the_bots_reply(window):
    reply = scripted(window, "chess", "d5")
    window.move("e4")
    assert "Waiting for your turn" in say(window, "take the pawn")
    reply()
    window.until(lambda: len(window.screen.line.moves) == 3)
    assert window.screen.line.labels == ["e4", "d5", "exd5"]


def test_left_is_the_persons_left_and_a_finished_game_takes_questions(window):
    window.start("tictactoe")
    for text in ("x in the middle", "top left", "middle left", "top right", "right side"):
        say(window, text)
    assert window.screen.line.moves == ["b2", "a3", "a2", "c3", "c2"]
    assert say(window, "who won?") == "The game is over (three in a row), and X has won."
    window.start("chess")
    say(window, "flip the board")
    window.app.draw()
    say(window, "left knight to the f file")
    assert window.screen.line.labels == ["Nf3"]
