"""`arena replay`."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

from arena.cli.options import Encoding, GameOfFile, Json, argument
from arena.cli.output import console, print_json, table
from games.errors import InputError
from games.plumbing.activity import announce

FIELDS = ("game", "plies", "position", "result", "players", "flagged", "warnings")
MOST_ROWS_LAID_OUT = 500
MOST_READ_SILENTLY = 1000

Item = TypeVar("Item")


def replay(
    file: Annotated[
        Path,
        argument("FILE", "PGN, PDN, SGF, GGF, WTHOR, transcripts or move lists, packed or not."),
    ],
    game: GameOfFile = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Replay the games in a file, and show where each ends."""
    import games
    from games import formats

    rows: list[dict[str, Any]] = []
    records = formats.read(file, games.load(game) if game else None, encoding)
    for number, record in _counted(records, file):
        if isinstance(record, InputError):
            rows.append({"number": number, **dict.fromkeys(FIELDS), "error": str(record)})
            continue
        flagged = [
            {"ply": index + 1, "move": record.moves[index], "reason": reason}
            for index, reason in record.flagged.items()
        ]
        facts = (record.start.game.name, len(record.moves), str(record.end), record.result)
        known = zip(FIELDS, (*facts, record.players, flagged, record.warnings), strict=True)
        rows.append({"number": number, **dict(known)})
    errors = [row["error"] for row in rows if "error" in row]
    if len(errors) == len(rows):
        others = f" (and none of the other {len(rows) - 1:,} loads)" if len(rows) > 1 else ""
        raise InputError(f"{file}, {errors[0]}{others}")
    if as_json:
        print_json(rows)
    else:
        _show([row for row in rows if "error" not in row])
    warnings = [f"game {row['number']}: {each}" for row in rows for each in row["warnings"] or ()]
    for notice in errors + warnings:
        print(f"arena: {file}, {notice}", file=sys.stderr)


def _counted(records: Iterator[Item], file: Path) -> Iterator[tuple[int, Item]]:
    """Number a file's games from 1, and show the count once there are many."""
    numbered = enumerate(records, 1)
    yield from islice(numbered, MOST_READ_SILENTLY)
    if (following := next(numbered, None)) is not None:
        with announce(f"Replaying {file.name}") as activity:
            for number, record in chain([following], numbered):
                activity.update(None, f"game {number:,}")
                yield number, record


def _show(rows: list[dict[str, Any]]) -> None:
    from games.formats.movetext import one_line

    headings = ("No.", "Game", "Players", "Result", "Plies", "Last position")
    cells = [
        (
            row["number"],
            row["game"],
            one_line(" - ".join(row["players"])),
            one_line(row["result"]),
            row["plies"],
            row["position"],
        )
        for row in rows
    ]
    if len(rows) <= MOST_ROWS_LAID_OUT:
        console().print(table(headings, cells, left=len(headings)))
    else:
        print(*("\t".join(map(str, line)) for line in [headings, *cells]), sep="\n")
    for row in rows:
        if row["flagged"]:
            first, *others = row["flagged"]
            more = f" (and {len(others)} more)" if others else ""
            place = f"Game {row['number']}, ply {first['ply']}"
            print(f"{place}, {first['move']}: {first['reason']}{more}")
