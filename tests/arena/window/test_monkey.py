"""Whatever is pressed, in whatever order, nothing breaks."""

import random

import pygame
import pytest

import games
from arena.window.screens.play import Play
from arena.window.toolkit.file_dialog import FileDialog
from games import formats
from games.formats.saving import new_file
from games.record import Record
from tests.support import random_game

KEYS = [*"XVSCZ+-?,.;/e4", "Enter", "Esc", "Space", "Tab", "Home", "End", "Delete", *"←→↑↓"]
KEYS += [f"Ctrl+{key}" for key in [*"HPRFEJGBDKT12↑ZXUAWY", "Shift+T", "Shift+L"]]
GAMES = ["tictactoe", "go5", "puzzle8", "othello", "checkers", "chess"]


def rampage(window, game, seed, steps):
    chance, longest = random.Random(seed), 0
    for _ in range(steps):
        if isinstance(window.dialog, FileDialog):
            window.press("Esc")
        if not isinstance(window.screen, Play) or window.screen.game.name != game:
            window.app.dialogs.clear()
            players = [chance.choice(["human", "human", "random"]) for _ in range(2)]
            window.start(game, *players[: 1 if game == "puzzle8" else 2], nodes=200)
        routes = [*filter(None, window.screen.view.routes.values())]
        roll = chance.random()
        if roll < 0.5 and routes and not window.dialog:
            window.click(*chance.choice(routes))
        elif roll < 0.7:
            window.press(chance.choice(KEYS))
        elif roll < 0.73 and routes and not window.dialog:
            window.right_drag(chance.choice(routes)[0], chance.choice(routes)[-1])
        elif roll < 0.85:
            window.app.draw()
            region = chance.choice([*window.app.ui.reachable()])
            window.down(region.rect.center)
            window.up(region.rect.center)
        else:
            point = (chance.randrange(800), chance.randrange(600))
            chance.choice([window.down, window.up, window.hover])(point)
            window.post(pygame.MOUSEWHEEL, y=chance.choice([-1, 0, 0, 0, 1]))
        window.settle()
        assert not [each.text for each in window.app.dialogs if "went wrong" in each.title]
        if isinstance(window.screen, Play):
            line, position = window.screen.line, window.session.position
            if window.session.loaded.record is None:
                assert tuple(line.moves) == position.history and line.positions[-1] is position
            node = window.controller.navigator.node
            assert [*node.ancestors(), node][0] is line.root
            assert window.screen.view.position is window.controller.shown
            longest = max(longest, len(line.moves))
    assert longest > 1, "the input never reached a game"


@pytest.mark.parametrize("game", GAMES[:3])
def test_a_little_random_input(window, game):
    rampage(window, game, seed=0, steps=80)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_much_random_input(window, game):
    rampage(window, game, seed=1, steps=1000)


def explore(window, name, folder, seed, steps):
    """Edit and review a file's game at random. Its tree must always be whole, and fit to save."""
    chance, game = random.Random(seed), games.load(name)
    path = folder / f"game{formats.suffix(game)}"
    path.write_text(
        formats.write(Record.of(random_game(game, seed, 8), chance.choice(["*", "1-0"])))
    )
    window.drop(path)
    names = ["review", "mistake", "why", "onward", "again", "answer", "hint", "thinking", "promote"]
    names += ["delete", "first", "previous", "next", "last", "branch", "back", "undo", "resign"]
    for _ in range(steps):
        controller, roll = window.controller, chance.random()
        actions = [
            each for key, each in window.screen.actions().items() if key in names and each.enabled
        ]
        if roll < 0.3 and controller.can_move:
            window.screen.play([chance.choice(controller.shown.legal_moves())])
        elif roll < 0.4 and controller.is_exploring:
            controller.navigator.go(chance.choice([*controller.line.root.walk()])[1])
        elif roll < 0.5:
            window.until(lambda: not window.controller.reviewer.is_running)
        elif (action := chance.choice(actions)).label != "Play on from here" or roll > 0.9:
            action.run()
        window.settle()
        if window.dialog:
            assert window.dialog.title.startswith(("Delete", "Resign")), vars(window.dialog)
            window.press("Enter")
        window.app.draw()
        controller = window.controller
        nodes = {node for _, node in controller.line.root.walk()}
        assert {controller.navigator.node, *controller.line.path} <= nodes
        assert not new_file(path, controller.record()).losses


def test_a_little_random_analysis(window, tmp_path):
    explore(window, "tictactoe", tmp_path, seed=0, steps=150)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_much_random_analysis(window, game, tmp_path):
    explore(window, game, tmp_path, seed=1, steps=500)
