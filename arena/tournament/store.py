"""The SQLite file in which each game is committed as it ends. docs/tournaments.md describes it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.tournament.field import Entrant
from arena.tournament.job import Job, Opening, Played
from games.errors import InputError
from games.plumbing.folders import lock_folder

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 3
BUILT_IN, CHOICES, HEURISTIC, REVIEW = "built-in", "choices", "heuristic", "review"
"""The kinds of finding."""
APPLICATION_ID = int.from_bytes(b"Plyg")

SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE bots (version TEXT PRIMARY KEY, name TEXT NOT NULL, spec TEXT NOT NULL);
CREATE TABLE openings (
    number INTEGER PRIMARY KEY, start TEXT NOT NULL, moves TEXT NOT NULL, position TEXT UNIQUE
);
CREATE TABLE games (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, number INTEGER,
    first TEXT NOT NULL REFERENCES bots, second TEXT REFERENCES bots, round TEXT NOT NULL,
    seed INTEGER NOT NULL, finished TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    winner INTEGER, reason TEXT NOT NULL, plies INTEGER NOT NULL, seconds REAL NOT NULL,
    course TEXT NOT NULL, forfeiter INTEGER, forfeit TEXT, forfeit_reason TEXT, forfeit_log TEXT,
    start TEXT NOT NULL, moves TEXT NOT NULL, record TEXT NOT NULL
);
COMMIT;
"""
MIGRATIONS = {
    1: """
    ALTER TABLE games ADD COLUMN first_seconds REAL;
    ALTER TABLE games ADD COLUMN is_disturbed INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE reads (
        version TEXT NOT NULL REFERENCES bots, name TEXT NOT NULL, state TEXT NOT NULL,
        PRIMARY KEY (version, name)
    );
    """,
    2: """
    ALTER TABLE games ADD COLUMN evaluations TEXT NOT NULL DEFAULT '';
    ALTER TABLE games ADD COLUMN nodes INTEGER;
    CREATE TABLE findings (
        kind TEXT NOT NULL, subject TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, subject)
    );
    """,
}
"""What takes a file from each format version to the next. A new file goes through them all."""
# These are tables and not sets, so that memory stays flat however many games there are.
SCRATCH = """
CREATE TEMP TABLE counted (number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
CREATE TEMP TABLE courses (course TEXT PRIMARY KEY) WITHOUT ROWID;
"""
RESULT = (
    "key", "winner", "reason", "plies", "seconds", "course",
    "forfeiter", "forfeit", "forfeit_reason", "first_seconds", "is_disturbed",
)  # fmt: skip
DETAILS = ("forfeit_log", "start", "moves", "record", "evaluations", "nodes")
INSERT_GAME = (
    f"INSERT INTO games (first, second, round, seed, {', '.join(RESULT + DETAILS)}) "
    f"VALUES ({', '.join('?' * (4 + len(RESULT + DETAILS)))})"
)
NAMES = """
    (SELECT name FROM bots WHERE version = first) AS first_name,
    (SELECT name FROM bots WHERE version = second) AS second_name
"""


class ResultStore:
    """The games of one folder, of which those in the present schedule count."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.folder = folder
        self._run = connection.execute

    def facts(self) -> dict[str, Any]:
        """Return what is known of the event: its `settings`, `seed`, `sources` and `seats`."""
        return {name: json.loads(value) for name, value in self._run("SELECT * FROM facts")}

    def describe(self, facts: dict[str, Any], entrants: Iterable[Entrant] = ()) -> None:
        """Record the event's facts or its field, all or nothing."""
        self._run("BEGIN")
        for name, value in facts.items():
            self._run("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))
        for each in entrants:
            self._run("REPLACE INTO bots VALUES (?, ?, ?)", (each.version, each.name, each.spec))
        self._run("COMMIT")

    @cached_property
    def seed(self) -> int:
        """The seed from which everything in the event derives."""
        return int(self.facts()["seed"])

    def count_openings(self) -> int:
        """Say how many openings have been generated."""
        return int(self._run("SELECT count(*) FROM openings").fetchone()[0])

    def opening(self, number: int) -> Opening:
        """Return a generated opening."""
        row = self._run("SELECT * FROM openings WHERE number = ?", (number,)).fetchone()
        return Opening(row["start"], tuple(row["moves"].split()))

    def has_opening(self, position: str) -> bool:
        """Say whether a generated opening already leads to this position."""
        return bool(self._run("SELECT 1 FROM openings WHERE position = ?", (position,)).fetchone())

    def add_opening(self, number: int, opening: Opening, position: str) -> None:
        """Keep an opening, so that it stays the same when our searches change."""
        row = number, opening.start, " ".join(opening.moves), position
        self._run("INSERT INTO openings VALUES (?, ?, ?, ?)", row)

    def find(self, key: str) -> Played | None:
        """Return the result of a game that has been played, without its moves and logs."""
        row = self._run(f"SELECT {', '.join(RESULT)} FROM games WHERE key = ?", (key,)).fetchone()
        return row and Played(*row)

    def count_games(self, entrants: Iterable[Entrant]) -> int:
        """Say how many games there are among these versions of the bots."""
        versions = {None, *(each.version for each in entrants)}
        rows = self._run("SELECT first, second, count(*) FROM games GROUP BY first, second")
        return sum(count for first, second, count in rows if {first, second} <= versions)

    def has_played(self, version: str) -> bool:
        """Say whether any game of this version of a bot is stored."""
        query = "SELECT 1 FROM games WHERE ? IN (first, second)"
        return bool(self._run(query, (version,)).fetchone())

    def reads(self, version: str) -> dict[str, str]:
        """Return the state of each file that this version of a bot has read."""
        return dict(self._run("SELECT name, state FROM reads WHERE version = ?", (version,)))

    def add_read(self, version: str, name: str, state: str) -> None:
        """Note one."""
        self._run("REPLACE INTO reads VALUES (?, ?, ?)", (version, name, state))

    def finding(self, kind: str, subject: str) -> Any:
        """Return what is known of a game's key or a bot's version, or None if nothing is yet."""
        query = "SELECT value FROM findings WHERE kind = ? AND subject = ?"
        row = self._run(query, (kind, subject)).fetchone()
        return row and json.loads(row[0])

    def add_finding(self, kind: str, subject: str, value: object) -> None:
        """Keep it, so that it is worked out only once."""
        self._run("REPLACE INTO findings VALUES (?, ?, ?)", (kind, subject, json.dumps(value)))

    def add(self, job: Job, played: Played) -> None:
        """Commit a game."""
        first, second, *_ = *(each.version for each in job.players), None
        fields = (getattr(played, name) for name in RESULT + DETAILS)
        self._run(INSERT_GAME, (first, second, job.round, job.seed, *fields))

    def count(self, number: int, played: Played) -> bool:
        """Count a game at its place in the schedule, and say whether it is unlike all others."""
        self._run("INSERT INTO counted VALUES (?, ?)", (number, played.key))
        return bool(
            self._run("INSERT OR IGNORE INTO courses VALUES (?)", (played.course,)).rowcount
        )

    def settle(self) -> None:
        """Number the games that count, and leave the others without a number."""
        number = "(SELECT number FROM counted WHERE counted.key = games.key)"
        self._run(f"UPDATE games SET number = {number} WHERE number IS NOT {number}")

    def games(self) -> Iterator[sqlite3.Row]:
        """Go through the games that count, in the order of the schedule."""
        joined = "counted CROSS JOIN games USING (key)"
        return self._run(f"SELECT games.*, {NAMES} FROM {joined} ORDER BY counted.number")

    def game(self, key: str) -> sqlite3.Row:
        """Return a stored game."""
        return self._run(f"SELECT *, {NAMES} FROM games WHERE key = ?", (key,)).fetchone()

    def results(self) -> Iterator[sqlite3.Row]:
        """Go through the games that count, with only their keys, players and results."""
        columns = "key, first, second, winner, forfeiter, round, plies, nodes"
        joined = "counted CROSS JOIN games USING (key)"
        return self._run(f"SELECT {columns} FROM {joined} ORDER BY counted.number")

    def superseded(self) -> Iterator[sqlite3.Row]:
        """Go through the games that are kept but do not count."""
        return self._run("SELECT record FROM games WHERE number IS NULL ORDER BY id")


@contextmanager
def open_store(folder: Path) -> Iterator[ResultStore]:
    """Open a folder's results for this runner alone, creating them if there are none."""
    path = folder / FILE_NAME
    lock = lock_folder(folder, f"another run is using {folder}: wait for it, or add --fresh")
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            version = _check_format(connection, path)
            # A power cut may lose the last games, which are then played again; a kill loses none.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            if not version:
                connection.executescript(SCHEMA)
            for old in range(version or 1, FORMAT_VERSION):
                step = f"{MIGRATIONS[old]} PRAGMA user_version = {old + 1};"
                connection.executescript(f"BEGIN; {step} COMMIT;")
            connection.executescript(SCRATCH)
            connection.row_factory = sqlite3.Row
            yield ResultStore(connection, folder)
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from None
    finally:
        lock.release()


def peek(folder: Path) -> dict[str, Any]:
    """Return the facts of a folder that may be in use, or none if they cannot be read."""
    address = f"{(folder / FILE_NAME).absolute().as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
        if 1 <= connection.execute("PRAGMA user_version").fetchone()[0] <= FORMAT_VERSION:
            return ResultStore(connection, folder).facts()
    return {}


def _check_format(connection: sqlite3.Connection, path: Path) -> int:
    """Refuse a file that is not ours to write to. Return its format version, or 0 if empty."""
    (owner, version, tables) = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise InputError(f"{path} is another program's database: choose another folder")
    if tables and not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this Plyground reads up to "
            f"{FORMAT_VERSION}: upgrade it, or add --fresh"
        )
    return version if tables else 0


def _explained(error: sqlite3.DatabaseError, path: Path) -> Exception:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return InputError(
            f"cannot write {path}: the disk is full or failing ({error}). "
            "The games so far are safe: make room and run the same command again"
        )
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return InputError(f"{path} is damaged ({error}): add --fresh to start another beside it")
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return InputError(f"cannot write {path}: {error}")
    return error
