"""The laws of what every game has. Each is a function, whose docstring states it."""

import pickle

import games
from arena.conformance.probe import Probe, Violation, require
from games.errors import InputError
from games.rules import sign

ILLEGAL_MOVES = ("", "z99", "0" * 5000, "é\n")


def turns(probe: Probe) -> None:
    """Every move hands the turn over, unless the game is a puzzle."""
    due = (probe.position.player + 1) % len(probe.game.sides)
    for move, _ in probe.each_move():
        player = probe.position.play(move).player
        require(player == due, f"player {player} is then to move")


def move_text(probe: Probe) -> None:
    """The legal moves have distinct texts, without spaces."""
    moves = probe.position.legal_moves()
    for move, _ in probe.each_move():
        require(moves.count(move) == 1, "two moves have this text")
        require(move.split() == [move], "a list of moves could not be split at its spaces")


def key(probe: Probe) -> None:
    """Positions with equal keys have the same board and mover, and as a rule the same moves."""
    position = probe.position
    facts = {"board": position.board.tolist(), "player to move": position.player}
    if not probe.game.past_forbids_moves:
        facts["set of moves"] = set(position.play_on().legal_moves())
    other, known = probe.seen.setdefault(position.key, (position, facts))
    for name, fact in facts.items():
        if fact != known[name]:
            raise Violation(f"{str(other)!r} has the same key and another {name}")


def outcome(probe: Probe) -> None:
    """A finished game has a reason, and its winner agrees with `result` and with its score."""
    position = probe.position
    if position.legal_moves():
        return
    found = position.outcome()
    if found is None:
        raise Violation("it has no outcome")
    opponent = None if probe.game.is_puzzle else 1 - position.player
    winner = (None, position.player, opponent)[sign(position.margin)]
    require(found.reason, "it gives no reason")
    require(found.winner == winner, f"its winner is {found.winner}, and by the rules {winner}")
    if found.score is not None:
        by_score = None if found.score == 0 else int(found.score < 0)
        require(by_score == winner, f"the score is {found.score} and the winner {winner}")


def position_text(probe: Probe) -> None:
    """A position's text reads back as that position."""
    position = probe.position
    twin = probe.parse(f" {position} ")
    require(str(twin) == str(position), f"it reads back as {str(twin)!r}")
    require(twin.board.tolist() == position.board.tolist(), "it reads back with another board")
    require(twin.player == position.player, "it reads back with the other player to move")
    require({*position.legal_moves()} <= {*twin.legal_moves()}, "it reads back with fewer moves")
    require(twin == position or probe.game.past_forbids_moves, "it reads back with another key")


def damaged_text(probe: Probe) -> None:
    """Any text is either a position that can be played on, or is refused in one line."""
    text, chance = str(probe.position), probe.chance
    start = chance.randint(0, len(text))
    damage = "".join(chance.choices(f"{text}9é\n", k=chance.randint(0, 4)))
    check_text(probe, text[:start] + damage + text[start + chance.randint(0, 4) :])


def check_text(probe: Probe, text: str) -> None:
    """Hold one text to the law of `damaged_text`."""
    try:
        position = probe.position = probe.parse(text)
    except InputError as error:
        require("\n" not in str(error), f"{text!r} is refused in several lines")
        return
    except Exception as error:
        raise Violation(f"reading {text!r} raised {error!r}, not InputError") from None
    require(probe.parse(str(position)) == position, f"read from {text!r}, it does not read back")
    require([*probe.each_child()] or position.outcome(), "it has neither a move nor an outcome")


def move_input(probe: Probe) -> None:
    """A move is read in any letter case and as it is displayed, and others are refused."""
    position = probe.position
    for move, _ in probe.each_move():
        for text in (f" {move.swapcase()} ", probe.game.display_move(position, move)):
            require(position.standard_move(text) == move, f"{text!r} is read as another move")
    for text in ILLEGAL_MOVES:
        try:
            position.play(text)
        except InputError as error:
            require("\n" not in str(error), f"{text[:9]!r} is refused in several lines")


def clicks(probe: Probe) -> None:
    """A move's clicks are on the board, and do not begin with all the clicks of another move."""
    position = probe.position
    rows, columns = position.board.shape
    routes = {move: probe.game.clicks(position, move) for move, _ in probe.each_move()}
    whole = set(routes.values())
    for move, _ in probe.each_move():
        route = routes[move]
        is_inside = all(0 <= row < rows and 0 <= column < columns for row, column in route)
        require(is_inside, f"{route} leaves the board")
        is_blocked = any(route[:length] in whole for length in range(1, len(route)))
        require(not is_blocked, f"another move is complete before {route} is")


def spec(probe: Probe) -> None:
    """`games.load(game.spec)` builds the game again, so that other processes can play it."""
    position = probe.position
    require(type(games.load(probe.game.spec)) is type(probe.game), "it builds another game")
    twin = pickle.loads(pickle.dumps(position))
    require((twin, twin.history) == (position, position.history), "a pickled position differs")


LAWS = (turns, move_text, key, outcome, position_text, damaged_text, move_input, clicks, spec)
