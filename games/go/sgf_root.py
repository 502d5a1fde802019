"""What an SGF root says of the whole game: its board, komi, players, result and tags."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sgfmill import sgf_grammar, sgf_properties

from games import load
from games.errors import InputError, quoted
from games.formats.movetext import TAG, one_line, tag_pair, written_tags
from games.game import Game
from games.record import UNFINISHED, Record

Properties = dict[str, list[bytes]]
"""One node as sgfmill parses it: the values of each property, with their escapes."""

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
FOX_KOMIS = {275: 5.5, 325: 6.5, 375: 7.5, 550: 5.5, 650: 6.5, 750: 7.5}
"""The Fox server writes hundredths: of a point, or under Chinese rules of a stone, which is two."""
LARGEST_LIKELY_KOMI = 25
"""The whole of a 5x5 board, which Black wins with perfect play."""


class GameInfo(NamedTuple):
    """The part of a root that a record has fields for."""

    result: str
    players: tuple[str, ...]
    tags: Mapping[str, str]

    def texts(self) -> dict[str, str]:
        """Return the text of each property, even if it is empty."""
        others = [(tag, value) for tag, value in self.tags.items() if tag not in TAGS.values()]
        texts = dict(zip(("PB", "PW"), [*self.players, "", ""], strict=False))
        texts |= {name: self.tags.get(tag, "") for name, tag in TAGS.items()}
        result = "" if self.result == UNFINISHED else self.result
        return texts | {"RE": result, "GC": " ".join(written_tags(others))}


def text_of(node: Properties, name: str) -> str:
    """Return a property's first value as text, which is empty if there is none."""
    if not node.get(name):
        return ""
    convert = sgf_grammar.text_value if name == "GC" else sgf_grammar.simpletext_value
    return str(convert(node[name][0]).decode().strip())


def escaped(text: str) -> bytes:
    return bytes(sgf_grammar.escape_text(text.encode(errors="replace")))


def game_info(root: Properties) -> GameInfo:
    tags = {tag: text for name, tag in TAGS.items() if (text := text_of(root, name))}
    tags = dict(map(tag_pair, TAG.finditer(text_of(root, "GC")))) | tags
    return GameInfo(text_of(root, "RE"), (text_of(root, "PB"), text_of(root, "PW")), tags)


def game_of(root: Properties) -> tuple[Game, tuple[str, ...]]:
    """Return the game that was played, and a warning if its komi is in doubt."""
    if text_of(root, "GM") not in ("", "1"):
        raise InputError(f"it has GM[{text_of(root, 'GM')[:20]}], and Go is GM[1]")
    size = re.fullmatch(r"([0-9]{1,2})(?::\1)?", text_of(root, "SZ") or "19")
    if size is None:
        raise InputError(f"the board must be a square, not SZ {quoted(text_of(root, 'SZ'))}")
    komi, warning = _komi(root)
    game = load(load(f"go(size={int(size[1])}, komi={komi})").spec)
    return game, (warning,) if warning else ()


def _komi(root: Properties) -> tuple[float, str]:
    text = text_of(root, "KM") or "0"
    if not re.fullmatch(r"[-+]?[0-9]{0,9}[.,]?[0-9]{1,20}\.?", text):
        raise InputError(f"komi must be a number, not {quoted(text)}")
    komi = float(text.rstrip(".").replace(",", "."))
    is_chinese = text_of(root, "RU").lower().startswith(("chinese", "cn"))
    is_from_fox = any(b"foxwq" in value for value in root.get("AP", ()))
    is_large = abs(komi) > LARGEST_LIKELY_KOMI
    if is_from_fox and is_large and komi % 25 == 0:
        return (komi / 50 if komi % 50 or (is_chinese and komi == 350) else komi / 100), ""
    if text.isdecimal() and komi in FOX_KOMIS:
        meant = FOX_KOMIS[int(komi)]
        return meant, f"KM[{text}] is read as komi {meant:g}, as the Fox server means it"
    if komi % 0.5 == 0.25 and (is_chinese or is_from_fox):
        return 2 * komi, f"KM[{text}] counts stones, so it is read as komi {2 * komi:g}"
    if is_large or komi % 0.5:
        return komi, f"KM[{text}] is an unlikely komi, and the score depends on it"
    return komi, ""


def usual_properties(game: Any, info: GameInfo) -> Properties:
    """Return the root that we write for a game that came with nothing else."""
    komi = sgf_properties.serialise_real(game.komi)
    if game.komi in FOX_KOMIS:
        komi += b".0"
    root = {"FF": [b"4"], "CA": [b"UTF-8"], "GM": [b"1"], "KM": [komi], "SZ": [b"%d" % game.size]}
    texts = info.texts()
    texts["DT"] = re.sub(r"^(\d{4})\.(\d\d)\.(\d\d)$", r"\1-\2-\3", texts["DT"])
    return root | {name: [escaped(one_line(text))] for name, text in texts.items() if text}


def kept_properties(root: Properties, usual: Properties) -> Properties:
    """Return what sets a root apart from the usual one. No values mean that it lacks a property."""
    kept = {
        name: root.get(name, []) for name in [*root, *usual] if root.get(name) != usual.get(name)
    }
    if text_of(root, "RE") in ("1-0", "0-1", "1/2-1/2"):
        kept["RE"] = root["RE"]
    kept.pop("CA", None)
    return kept


def root_properties(record: Record, kept: Properties) -> Properties:
    """Return a record's root. What was `kept` stands, unless the record now says otherwise."""
    info = GameInfo(record.result, record.players, record.tags)
    root = usual_properties(record.start.game, info._replace(result=_result(record)))
    now, then = info.texts(), game_info(kept).texts()
    root |= {name: values for name, values in kept.items() if now.get(name) == then.get(name)}
    if now["GC"] != then["GC"] and (prose := TAG.sub("", text_of(kept, "GC")).strip()):
        root["GC"] = [escaped(f"{prose}\n{now['GC']}")]
    return root


def _result(record: Record) -> str:
    """Translate our own results, and leave any other as it is."""
    if record.result not in ("1-0", "0-1"):
        return {"1/2-1/2": "0"}.get(record.result, record.result)
    winner, outcome = int(record.result == "0-1"), record.end.outcome()
    if outcome is None:
        how = ENDINGS.get(record.tags.get("Termination", ""), "")
    else:
        how = f"{abs(outcome.score or 0):g}" if outcome.winner == winner else ""
    return f"{'BW'[winner]}+{record.tags.get('Margin', how)}"
