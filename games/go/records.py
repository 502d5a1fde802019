"""Smart Game Format. sgfmill reads and writes the syntax, and plays the moves that we forbid."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sgfmill import boards, sgf, sgf_grammar, sgf_properties
from sgfmill.common import format_vertex, move_from_vertex

from games import load
from games.errors import InputError, quoted
from games.formats.format import Format, MainLine, Sample, check_length, is_set_up, usual_start
from games.formats.movetext import DEEPEST_NESTING, one_line, tags_in, written_tags
from games.game import Game
from games.position import Position
from games.record import UNFINISHED, Record

Point = tuple[int, int]
"""A row from the bottom and a column, as sgfmill counts them."""

COLOURS, MARKS = "bw", "XO"
SET_UP = {"AE": ".", "AB": "X", "AW": "O"}
TAGS = {
    "EV": "Event",
    "PC": "Site",
    "DT": "Date",
    "RO": "Round",
    "RU": "Rules",
    "HA": "Handicap",
    "BR": "BlackRank",
    "WR": "WhiteRank",
}
ENDINGS = {"time forfeit": "T", "abandoned": "F", "rules infraction": "F", "normal": "R"}
"""The letter for a game that the board did not decide, by its Termination tag."""

VALUE = rb"\[(?:[^\\\]]++|\\.)*+\]"
GAME_START = re.compile(rb"\(\s*;")
ROOT = re.compile(rb"\(\s*;(?:[A-Za-z\s]++" + VALUE + rb")*?\s*(?:FF|GM|SZ)\s*\[", re.DOTALL)
BRACKET = re.compile(rb"(?:[^()\[]++|" + VALUE + rb")*+([()])", re.DOTALL)
CHARSET = re.compile(rb"CA\s*\[([\w-]{1,30})\]")
WIDER_CHARSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


class Sgf(Format):
    """SGF for Go."""

    suffix = ".sgf"

    def recognises(self, sample: Sample) -> bool:
        start = r"\(\s*;" if sample.suffix == self.suffix else r"(?m)^[ \t]*\(\s*;\s*[A-Z]+\s*\["
        return bool(re.search(start, sample.head))

    def decode(self, data: bytes, text: str) -> str:
        # Decode before parsing: a character's second byte can be a bracket or a backslash.
        with suppress(LookupError, UnicodeError):
            if named := CHARSET.search(data):
                charset = codecs.lookup(named[1].decode()).name
                if charset not in ("utf-8", "iso8859-1") and "(;".encode(charset) == b"(;":
                    return data.decode(WIDER_CHARSETS.get(charset, charset))
        return text

    def split(self, text: str) -> Iterator[bytes | InputError]:
        data, offset = text.encode(errors="replace"), 0
        while start := GAME_START.search(data, offset):
            offset, depth, deepest = start.start() + 1, 1, 1
            while depth and (bracket := BRACKET.match(data, offset)):
                if bracket[1] == b"(" and ROOT.match(data, bracket.start(1)):
                    break
                offset = bracket.end()
                depth += 1 if bracket[1] == b"(" else -1
                deepest = max(deepest, depth)
            if deepest > DEEPEST_NESTING:
                yield InputError(f"its variations are nested more than {DEEPEST_NESTING:,} deep")
            else:
                yield InputError("it is cut short") if depth else data[start.start() : offset]
            if depth:
                offset = bracket.start(1) if bracket else len(data)

    def read(self, part: bytes | InputError, expected: Game | None) -> Record:
        if isinstance(part, InputError):
            raise part
        try:
            nodes = list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(part)))
        except ValueError as error:
            raise InputError(f"bad SGF: {error}") from None
        check_length(len(nodes))
        root = nodes[0]
        game, size = _game(root)
        line = MainLine(usual_start(game))
        for node in nodes:
            try:
                _apply(line, node, size)
            except InputError as error:
                raise line.refusal(error) from None
        tags = {tag: _text(root, name) for name, tag in TAGS.items() if _text(root, name)}
        tags |= tags_in(_text(root, "GC"))
        return line.record(_text(root, "RE"), [_text(root, "PB"), _text(root, "PW")], tags)

    def write(self, record: Record) -> str:
        game: Any = record.start.game
        tree = sgf.Sgf_game(game.size)
        node = tree.get_root()
        node.set("KM", game.komi)
        for name, value in _root_texts(record).items():
            node.set_raw(name, sgf_grammar.escape_text(value.encode(errors="replace")))
        if is_set_up(record):
            _write_set_up(node, usual_start(game), record.start)
        for index, position in enumerate(record.positions):
            if index:
                before, move = record.positions[index - 1], record.moves[index - 1]
                node = node.new_child()
                # The empty value is the standard pass, though sgfmill would write `tt`.
                point = move_from_vertex(move, game.size)
                node.set_raw("BW"[before.player], _coordinates(point, game.size))
                if position.previous is None:
                    expected = _forced(before, point)
                    if (expected.board != position.board).any():
                        node = node.new_child()
                        _write_set_up(node, expected, position)
            if comment := record.comments.get(index):
                node.set_raw("C", sgf_grammar.escape_text(comment.encode(errors="replace")))
        return str(tree.serialise().decode())


def _text(node: dict[str, list[bytes]], name: str) -> str:
    if name not in node:
        return ""
    convert = sgf_grammar.text_value if name in ("C", "GC") else sgf_grammar.simpletext_value
    return str(convert(node[name][0]).decode().strip())


def _game(root: dict[str, list[bytes]]) -> tuple[Game, int]:
    if _text(root, "GM") not in ("", "1"):
        raise InputError(f"it has GM[{_text(root, 'GM')[:20]}], and Go is GM[1]")
    size = re.fullmatch(r"([0-9]{1,2})(?::\1)?", _text(root, "SZ") or "19")
    if size is None:
        raise InputError(f"the board must be a square, not SZ {quoted(_text(root, 'SZ'))}")
    komi = re.fullmatch(r"[-+]?[0-9]{0,9}[.,]?[0-9]{1,20}\.?", _text(root, "KM") or "0")
    if komi is None:
        raise InputError(f"komi must be a number, not {quoted(_text(root, 'KM'))}")
    points = float(komi[0].rstrip(".").replace(",", "."))
    return load(load(f"go(size={int(size[1])}, komi={points})").spec), int(size[1])


def _point(value: bytes, size: int) -> Point | None:
    try:
        point: Point | None = sgf_properties.interpret_go_point(value.strip().lower(), size)
    except ValueError:
        raise InputError(f"{quoted(value.decode())} is not a point of the board") from None
    return point


def _coordinates(point: Point | None, size: int) -> bytes:
    return b"" if point is None else bytes(sgf_properties.serialise_go_point(point, size))


def _apply(line: MainLine, node: dict[str, list[bytes]], size: int) -> None:
    if not node.keys().isdisjoint([*SET_UP, "PL"]):
        line.positions[-1] = _set_up(line.positions[-1], node, size)
    for player, name in enumerate("BW"):
        if name in node:
            _play(line, player, _point(node[name][0], size))
    line.comment(_text(node, "C"))


def _set_up(position: Position, node: dict[str, list[bytes]], size: int) -> Position:
    cells = position.board[::-1].copy()
    for name, mark in SET_UP.items():
        for value in node.get(name, ()):
            corners = [_point(corner, size) for corner in value.split(b":")]
            if None not in corners:
                rows, columns = zip(*corners, strict=True)
                cells[min(rows) : max(rows) + 1, min(columns) : max(columns) + 1] = mark
    # Handicap stones are Black's first move.
    is_handicap = _text(node, "HA") not in ("", "0", "1") and "AB" in node
    player = {"B": 0, "W": 1}.get(_text(node, "PL").upper(), int(is_handicap) or position.player)
    if player == position.player and (cells[::-1] == position.board).all():
        return position
    return _position(position.game, cells[::-1], player)


def _position(game: Game, rows: Any, player: int) -> Position:
    return game.parse(f"{'/'.join(map(''.join, rows))} {MARKS[player]}")


def _play(line: MainLine, player: int, point: Point | None) -> None:
    position, move = line.positions[-1], format_vertex(point)
    why = None
    if player != position.player:
        why = f"it is not {position.game.sides[player]}'s turn" if line.moves else None
        position = line.positions[-1] = _position(position.game, position.board, player)
    if why is None:
        try:
            return line.play(move)
        except InputError as error:
            why = str(error).partition(": ")[2]
    return line.force(move, _forced(position, point), why)


def _forced(position: Position, point: Point | None) -> Position:
    """Play as SGF does, where any move is possible and replaces any stone on its point."""
    size = len(position.board)
    board = boards.Board(size)
    stones = dict(zip(MARKS, COLOURS, strict=True))
    board.board = [[stones.get(mark) for mark in row] for row in position.board[::-1].tolist()]
    if point is not None:
        board.board[point[0]][point[1]] = None
        board.play(*point, COLOURS[position.player])
    marks = {None: ".", "b": "X", "w": "O"}
    rows = [[marks[stone] for stone in row] for row in board.board[::-1]]
    return _position(position.game, rows, 1 - position.player)


def _write_set_up(node: Any, before: Position, after: Position) -> None:
    old, new = before.board[::-1], after.board[::-1]
    for name, mark in SET_UP.items():
        rows, columns = ((new == mark) & (old != mark)).nonzero()
        if len(rows):
            node.set(name, set(zip(rows.tolist(), columns.tolist(), strict=True)))
    if before != after:
        node.set("PL", COLOURS[after.player])


def _root_texts(record: Record) -> dict[str, str]:
    others = {tag: value for tag, value in record.tags.items() if tag not in TAGS.values()}
    texts = {name: record.tags.get(tag, "") for name, tag in TAGS.items()}
    texts["DT"] = re.sub(r"^(\d{4})\.(\d\d)\.(\d\d)$", r"\1-\2-\3", texts["DT"])
    texts |= dict(zip(("PB", "PW"), record.players, strict=False))
    texts |= {"RE": _result(record), "GC": " ".join(written_tags(others))}
    return {name: one_line(text) for name, text in texts.items() if text}


def _result(record: Record) -> str:
    """Translate our own results, and leave any other as it is."""
    if record.result not in ("1-0", "0-1"):
        return {UNFINISHED: "", "1/2-1/2": "0"}.get(record.result, record.result)
    winner, outcome = int(record.result == "0-1"), record.end.outcome()
    if outcome is None:
        how = ENDINGS.get(record.tags.get("Termination", ""), "")
    else:
        how = f"{abs(outcome.score or 0):g}" if outcome.winner == winner else ""
    return f"{'BW'[winner]}+{record.tags.get('Margin', how)}"
