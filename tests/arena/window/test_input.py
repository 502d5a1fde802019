"""What players expect during a game: premoves, typed moves, arrows, draws, names and territory."""

import pytest

import games
from arena.window.model.markup import Shape
from arena.window.model.openings import Openings
from arena.window.screens.play import Play
from tests.arena.window.test_analysis import texts_drawn
from tests.arena.window.test_board import pixels, square


def scripted(window, game, *replies, position=None):
    """Start against a bot that waits, and return a function that lets it make its next reply."""
    window.start(game, "human", "random", position=position)
    window.session.is_paused, plan = True, [*replies]

    def reply():
        session, count = window.session, len(window.screen.line.moves)
        window.until(lambda: session._answer)
        choice = type(session._answer.choice)(session.position.standard_move(plan.pop(0)))
        session._answer = session._answer._replace(choice=choice)
        session.step()
        window.until(lambda: len(session.line.moves) > count and not window.controller.premove)

    return reply


def test_a_premove_is_played_if_it_is_legal_and_any_click_cancels_it(window):
    reply = scripted(window, "chess", "d5", "a6", "a5")
    window.move("e4")
    before = pixels(window)
    window.drag(square("e4"), square("d5"))
    assert window.controller.premove.move == "e4d5" and pixels(window) != before
    reply()
    window.click(square("d5"), square("c6"))
    reply()
    assert window.screen.line.labels == ["e4", "d5", "exd5", "a6"]
    window.move("d4")
    window.click(square("g1"), square("f3"), square("h5"))
    reply()
    assert window.screen.line.labels[4:] == ["d4", "a5"]


def test_a_piece_in_hand_stays_there_when_the_bot_moves(window):
    reply = scripted(window, "chess", "e5")
    window.move("e4")
    window.down(window.point(square("g1")))
    window.hover(window.point(square("f4")))
    reply()
    window.up(window.point(square("f3")))
    assert window.screen.line.labels == ["e4", "e5", "Nf3"]


def test_a_premove_can_promote_for_either_colour_and_be_typed(window):
    reply = scripted(window, "chess", "Kh6", "Kh5", position="8/P6k/8/8/8/8/7P/K7 w - - 0 1")
    window.move("Kb1")
    window.click(square("a7"), square("a8"))
    assert window.screen.view._choices()[0] == ("a7a8q", "Q")
    window.click("choose a7a8r")
    reply()
    window.enter("Ra1")
    reply()
    assert window.screen.line.labels == ["Kb1", "Kh6", "a8=R", "Kh5", "Ra1"]


def test_a_stone_can_be_premoved(window):
    reply = scripted(window, "go5", "A1")
    window.move("C3")
    window.click((0, 0))
    reply()
    assert window.screen.line.moves == ["C3", "A1", "A5"]


@pytest.mark.parametrize(
    ("game", "typed", "moves"),
    [
        ("chess", ["Nf3", "e5", "b1c3", "Bc5", "h4", "f6"], "g1f3 e7e5 b1c3 f8c5 h2h4 f7f6"),
        ("go13", ["l3", "M12", "pass", "n1"], "L3 M12 pass N1"),
        ("checkers", ["11-15", "22-18", "15x22"], "11-15 22-18 15x22"),
        ("othello", ["f5", "d6"], "f5 d6"),
        ("tictactoe", ["b2", "a1"], "b2 a1"),
    ],
)
def test_moves_can_be_typed_and_run_no_shortcut(window, game, typed, moves):
    window.start(game)
    window.enter(*typed)
    assert window.screen.line.moves == moves.split()
    assert not (window.dialog or window.board.flipped or window.app.settings.muted)


def test_a_typed_move_that_is_illegal_says_why_and_stays_to_be_mended(window):
    window.start("chess")
    window.enter("Nf4")
    assert "no knight can move to f4" in window.screen.move_box.refusal
    window.press("Backspace", "3")
    assert window.screen.move_box.move == "g1f3" and not window.screen.move_box.refusal
    window.press("Esc", "Ctrl+N")
    assert not isinstance(window.screen, Play) and not [*window.app.store.games()]


def test_arrows_during_play_last_until_a_click_or_a_move_and_are_not_saved(window):
    window.start("chess")
    bare = pixels(window)
    window.right_drag(square("g1"), square("f3"))
    window.right_drag(square("e4"))
    assert {*window.controller.shapes} == {
        Shape((square("g1"), square("f3"))),
        Shape((square("e4"),)),
    }
    assert pixels(window) != bare
    window.click(square("a5"))
    assert pixels(window) == bare
    window.right_drag(square("e4"))
    window.enter("d4")
    assert not window.controller.shapes and not window.controller.record().comments


def test_a_draw_is_offered_declined_and_agreed_by_buttons(window):
    window.start("chess")
    window.click("Draw")
    assert window.status.title == "White offers a draw"
    window.click("Decline")
    window.move("e4")
    window.click("Draw", "Accept")
    assert (window.status.title, window.status.detail) == ("Draw", "Agreement")


@pytest.mark.parametrize(
    ("game", "moves", "name"),
    [
        ("chess", "a3", ""),
        ("chess", "Nf3 Nc6 e4 e5 Bb5 h6", "King's Knight: Ruy Lopez"),
        ("chess", "d4 d5 c4", "Queen's Gambit"),
        ("othello", "d3", ""),
        ("othello", "d3 c5", "Perpendicular"),
        ("checkers", "11-15", "Old Faithful"),
        ("go5", "C3", ""),
        ("puzzle8", "", ""),
    ],
)
def test_opening_names(game, moves, name):
    game = games.load(game)
    assert Openings(game).name(game.start().play_all(moves.split())) == name


def test_the_opening_is_named_beside_the_board(window, monkeypatch):
    window.start("chess")
    window.move("e4", "c5", "Nf3")
    window.until(lambda: window.controller.opening)
    assert "Sicilian" in texts_drawn(window, monkeypatch)


def test_go_shows_an_estimate_and_then_the_count_in_parts_with_open_borders(window, monkeypatch):
    window.start("go5", position="..XO./..XO./..XO./..XO./..... X")
    bare = pixels(window)
    window.click("Territory")
    window.until(lambda: window.controller.estimate)
    assert window.controller.estimate.ownership[0, 0] > 0.5 and pixels(window) != bare
    assert any(line.startswith("Estimate: ") for line in texts_drawn(window, monkeypatch))
    window.move("pass", "pass")
    window.until(lambda: window.session.count)
    for cell in [*window.session.count.dead][:1]:
        window.click(cell)
    assert window.status.detail.splitlines()[:2] == [
        "Black: 4 stones + 0 territory = 4",
        "White: 4 stones + 0 territory + 7.5 komi = 11.5",
    ]
    assert "borders are still open" in " ".join(texts_drawn(window, monkeypatch))
