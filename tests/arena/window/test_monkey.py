"""Whatever is pressed, in whatever order, nothing breaks."""

import random

import pygame
import pytest

from arena.window.screens.play import Play
from arena.window.toolkit.file_dialog import FileDialog

KEYS = [*"UXRVASCWYZ+-?,.;/TLe4", "Enter", "Esc", "Space", "Tab", "Home", "End", "Delete", *"←→↑↓"]
KEYS += [f"Ctrl+{key}" for key in "HPRFEJGBDKT12↑"]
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
            node = window.controller.explorer.node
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
