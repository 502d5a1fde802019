"""A part-of-speech tagger in the manner of Brill's, with rules that are written and not learned.

Each word first gets its likeliest tag. Then each rule gives a word another tag that the lexicon
allows it, if its neighbours call for that: "castle" is a verb, but a noun in "move the castle".
"""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from engines.language.lexicon import Key, Lexicon, Word, lexicon_of, tokens
from engines.language.scene import Scene

LONGEST_PHRASE = 5
SHORTEST_MISSPELT, LIKENESS = 4, 0.78
"""One wrong letter in five, or two that are swapped, still leaves a word this like its own."""
EDGE = Word("")
NOMINAL = ("piece", "place", "cell", "gap", "region", "way", "side", "column", "move", "ordinal")


def _is_nominal(word: Word) -> bool:
    return word.sort in NOMINAL and word.tag != "ADV"


def _is_unit(word: Word) -> bool:
    return word.sort == "step" or word.meaning == "square"


Rule = tuple[str, Callable[[Word, Word, Word], object]]
RULES: tuple[Rule, ...] = (
    # "the castle", "my mark", "castle takes pawn", "castle to d1"
    ("NOUN", lambda before, word, after: before.tag == "DET" and before.text not in ("i", "we")),
    ("NOUN", lambda before, word, after: before.sort == "way" and before.tag == "ADJ"),
    ("NOUN", lambda before, word, after: word.sort == "kind" and after.meaning == "capture"),
    # "go back", but "the back rook"
    ("ADJ", lambda before, word, after: before.tag == "DET" or after.tag == "NOUN"),
    # "that pawn", but "take that"
    ("PRON", lambda before, word, after: word.tag == "DET" and not _is_nominal(after)),
    # "the left one", but "forward one"
    ("NUM", lambda before, word, after: before.tag not in ("DET", "ADJ") or _is_unit(after)),
    # "take a pawn", but "the a pawn" and "a file"
    ("PROPN", lambda before, word, after: word.tag == "DET" and before.tag == "DET"),
    ("PROPN", lambda before, word, after: "column" in (before.meaning, after.meaning)),
    ("PROPN", lambda before, word, after: after.meaning == "capture" and after.text == "takes"),
    # "do I castle", but "do e4"
    ("VERB", lambda before, word, after: before is EDGE and after.tag == "PROPN"),
    # "using the knight"
    ("ADP", lambda before, word, after: before is not EDGE),
    # "two steps"
    ("NOUN", lambda before, word, after: before.tag == "NUM" and word.text == "step"),
)
"""Each gives its tag to a word for which its test holds, given that word and its neighbours."""


def tag(text: str, scene: Scene) -> tuple[list[Word], bool]:
    """Return a sentence's words, and whether the spelling of any had to be guessed."""
    lexicon = lexicon_of(scene.game)
    written = tokens(text)
    spelt = [_spelt(token, lexicon) for token in written]
    plain = [
        token
        for phrase, known in _phrases(spelt, lexicon.paraphrases, lexicon.senses)
        for token in known or phrase
    ]
    choices = [
        senses or [_unlisted(phrase[0], scene)]
        for phrase, senses in _phrases(_with_cells_joined(plain, scene), lexicon.senses, {})
    ]
    words = [EDGE, *(senses[0] for senses in choices), EDGE]
    for new_tag, holds in RULES:
        for at, senses in enumerate(choices, 1):
            other = next((each for each in senses if each.tag == new_tag), None)
            if other and words[at].tag != new_tag and holds(*words[at - 1 : at + 2]):
                words[at] = other
    for at, senses in enumerate(choices, 1):
        words[at] = _in_context(senses, words[at - 1 :], scene)
    return words[1:-1], spelt != written


def _spelt(token: str, lexicon: Lexicon) -> str:
    """Mend a word's spelling. People seldom get its first letter wrong."""
    known = {
        each
        for key in (*lexicon.senses, *lexicon.paraphrases)
        for each in key
        if each[0] == token[0]
    }
    if token in known or len(token) < SHORTEST_MISSPELT or not token.isalpha():
        return token
    swaps = (token[:at] + token[at : at + 2][::-1] + token[at + 2 :] for at in range(len(token)))
    near = [*filter(known.__contains__, swaps)] or difflib.get_close_matches(
        token, known, 1, LIKENESS
    )
    return near[0] if near else token


def _phrases(
    found: list[str], table: Mapping[Key, Any], rival: Mapping[Key, Any]
) -> Iterator[tuple[list[str], Any]]:
    """Cut tokens into the longest phrases that either table has, each with its entry in `table`."""
    at = 0
    while at < len(found):
        keys = (tuple(map(str.lower, found[at : at + n])) for n in range(LONGEST_PHRASE, 0, -1))
        key = next((each for each in keys if each in table or each in rival), ("",))
        yield found[at : at + len(key)], table.get(key)
        at += len(key)


def _with_cells_joined(found: list[str], scene: Scene) -> list[str]:
    """Read "e 4" and "e four" as e4."""
    senses, joined = lexicon_of(scene.game).senses, [""]
    for token in found:
        numbers = (each.meaning for each in senses.get((token,), ()) if each.tag == "NUM")
        name = joined[-1] + next(numbers, token)
        if joined[-1].isalpha() and name.lower() in scene.cells:
            joined[-1] = name
        else:
            joined.append(token)
    return joined[1:]


def _unlisted(token: str, scene: Scene) -> Word:
    if re.fullmatch("[0-9]{1,3}", token):
        return Word(token, "NUM", "number", str(int(token)))
    if (name := token.lower().rstrip("+#")) in scene.cells:
        return Word(token, "PROPN", "cell", name)
    if re.search(r"\d|-", token):
        return Word(token, "PROPN", "notation", token)
    return Word(token)


def _in_context(senses: list[Word], words: list[Word], scene: Scene) -> Word:
    """Choose among the meanings that the tag of the second of `words` leaves open."""
    before, word, after = words[:3]
    if word.tag == "NUM":
        lines = ("row", "rank", "column")
        is_line = before.meaning in lines or after.meaning in lines
        is_plural = _is_unit(after) and after.text.endswith("s")
        if (
            is_line
            or is_plural
            or after.sort == "step"
            or (before.tag, before.sort) == ("ADV", "way")
        ):
            return word
        if word.meaning in scene.cells:
            is_distance = word.meaning == "1" and _is_unit(after)
            return word if is_distance else Word(word.text, "PROPN", "cell", word.meaning)
        if word.meaning in scene.position.legal_moves():
            return Word(word.text, "PROPN", "notation", word.meaning)
    # "take back" and "draw" are commands unless they have an object: "take back the pawn".
    if {"command", "act"} <= {each.sort for each in senses}:
        has_object = any(each.sort in ("piece", "cell", "place", "side") for each in words[2:])
        return next(each for each in senses if each.sort == ("act" if has_object else "command"))
    return word
