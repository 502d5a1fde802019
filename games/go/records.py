"""Smart Game Format. sgfmill reads and writes the syntax."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from sgfmill import sgf_grammar

from games.errors import InputError
from games.formats.format import Format, MainLine, Sample, check_length, tree_to_write, usual_start
from games.game import Game
from games.go.sgf_board import apply
from games.go.sgf_root import game_info, game_of
from games.go.sgf_tree import comment_of, read_tree, written_tree
from games.movetree import Node
from games.record import Record

VALUE = r"\[(?:[^\\\]]++|\\.)*+\]"
GAME_START = re.compile(r"\(\s*;", re.ASCII)
ROOT = re.compile(rf"\(\s*;(?:[A-Za-z\s]++{VALUE})*?\s*(?:FF|GM|SZ)\s*\[", re.DOTALL | re.ASCII)
BRACKET = re.compile(rf"(?:[^()\[]++|{VALUE})*+([()])", re.DOTALL)
CHARSET = re.compile(rb"CA\s*\[([\w-]{1,30})\]")
WIDER_CHARSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
CHARSET_NAMES = {"cp932": "Shift_JIS", "cp949": "EUC-KR", "utf-8-sig": "UTF-8"}


class GameText(NamedTuple):
    """One game's text, and where it lies in its file."""

    text: str
    span: tuple[int, int]
    is_whole: bool


class Sgf(Format):
    """SGF for Go."""

    suffix = ".sgf"

    def recognises(self, sample: Sample) -> bool:
        start = r"\(\s*;" if sample.suffix == self.suffix else r"(?m)^[ \t]*\(\s*;\s*[A-Z]+\s*\["
        return bool(re.search(start, sample.head))

    def encoding(self, sample: Sample) -> str:
        # An editor that saves a file again as Unicode leaves its CA as it was.
        is_settled = sample.is_encoding_given or sample.encoding.startswith("utf")
        with suppress(LookupError, UnicodeError):
            if not is_settled and (named := CHARSET.search(sample.data)):
                charset = codecs.lookup(named[1].decode()).name
                if charset not in ("utf-8", "iso8859-1") and "(;".encode(charset) == b"(;":
                    sample.data.decode(charset := WIDER_CHARSETS.get(charset, charset))
                    return charset
        return sample.encoding

    def declare(self, text: str, encoding: str) -> str:
        name = CHARSET_NAMES.get(encoding, encoding.upper().replace("CP125", "windows-125"))
        return text.replace("CA[UTF-8]", f"CA[{name}]", 1)

    def split(self, text: str) -> Iterator[GameText]:
        offset = 0
        while start := GAME_START.search(text, offset):
            offset, depth = start.start() + 1, 1
            while depth and (bracket := BRACKET.match(text, offset)):
                if bracket[1] == "(" and ROOT.match(text, bracket.start(1)):
                    break
                offset = bracket.end()
                depth += 1 if bracket[1] == "(" else -1
            if depth:
                offset = bracket.start(1) if bracket else len(text)
            yield GameText(text[start.start() : offset], (start.start(), offset), not depth)

    def span(self, part: GameText) -> tuple[int, int]:
        return part.span

    def read(self, part: GameText, expected: Game | None) -> Record:
        if not part.is_whole:
            raise InputError("it is cut short")
        check_length(part.text.count(";") - 1)
        nodes = list(sgf_grammar.main_sequence_iter(_parse(part.text)))
        game, warnings = game_of(nodes[0])
        line = MainLine(usual_start(game))
        size = len(line.positions[0].board)
        for node in nodes:
            try:
                apply(line, node, size, bool(line.moves))
            except InputError as error:
                raise line.refusal(error) from None
            if "C" in node:
                line.comment(comment_of(node).strip())
        return line.record(*game_info(nodes[0]), partial(_tree, part.text, game), warnings)

    def write(self, record: Record) -> str:
        return written_tree(record, tree_to_write(record))


def _parse(text: str) -> Any:
    try:
        return sgf_grammar.parse_sgf_game(text.encode(errors="replace"))
    except ValueError as error:
        raise InputError(f"bad SGF: {error}") from None


def _tree(text: str, game: Game) -> Node:
    return read_tree(_parse(text), game)
