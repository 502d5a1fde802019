"""Turns a stored game into what a page replays."""

import sqlite3

from arena.pages.viewer import MOST_PLIES, Replay
from arena.tournament.event import Event
from arena.tournament.job import BOTH, forfeits_of
from arena.tournament.store import REVIEW
from arena.tournament.tables import seconds_text
from games.drawing.board import status
from games.position import Position
from games.record import result_text


def seconds_of(row: sqlite3.Row) -> tuple[float | None, float | None]:
    """Return the time that each player used, where that is known."""
    first = row["first_seconds"]
    return first, None if first is None or row["second"] is None else row["seconds"] - first


def replay_of(event: Event, row: sqlite3.Row, reader: str | None = None) -> Replay:
    """Describe a game. If the `reader` is one of its players, the other's errors are left out."""
    names = [each for each in (row["first_name"], row["second_name"]) if each is not None]
    end = event.game.parse(row["start"]).play_all(row["moves"].split()[:MOST_PLIES])
    review = event.store.finding(REVIEW, row["key"]) or {}
    evaluations = _evaluations(row, names, end) if len(names) == 2 else {}
    evaluations |= {"Review": review["values"]} if review else {}
    forfeits = forfeits_of(row["forfeiter"], row["forfeit"], row["forfeit_reason"])
    notes = [f"{names[who]}: {why}" for who, _, why in forfeits if reader in (None, names[who])]
    first, second = map(seconds_text, seconds_of(row))
    if second:
        notes.append(f"{names[0]} used {first} s, and {names[1]} {second} s.")
    elif row["nodes"]:
        notes.append(f"{row['nodes']:,} nodes in {first} s.")
    return Replay(
        row["number"],
        names,
        row["winner"],
        _result(row),
        row["reason"],
        bool(forfeits),
        row["plies"],
        end,
        _ending(row, end),
        "\n".join(notes),
        evaluations,
        (review["ply"], review["best"], review["why"]) if "ply" in review else None,
    )


def _result(row: sqlite3.Row) -> str:
    if row["second"] is None:
        return f"puzzle {row['round']}"
    return "0-0" if row["forfeiter"] == BOTH else result_text(row["winner"]).replace("1/2", "½")


def _ending(row: sqlite3.Row, end: Position) -> str:
    if end.outcome():
        return status(end)
    if end.game.is_puzzle:
        return row["reason"].capitalize()
    drawn = "Both forfeit" if row["forfeiter"] == BOTH else "Drawn"
    result = drawn if row["winner"] is None else f"{end.game.sides[row['winner']]} wins"
    return f"{result} ({row['reason']})"


def _evaluations(row: sqlite3.Row, names: list[str], end: Position) -> dict[str, list[int | None]]:
    """Part the values by the bot that gave them. Each stands at the position after its move."""
    words, first = row["evaluations"].split()[: end.ply], end.origin.player
    found: dict[str, list[int | None]] = {}
    for player, name in enumerate(names):
        values = [
            int(word) if word != "?" and (first + ply) % 2 == player else None
            for ply, word in enumerate(words)
        ]
        if any(each is not None for each in values):
            found[name] = [None, *values]
    return found
