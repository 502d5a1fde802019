"""Parses tagged words by recursive descent, with this grammar:

    sentence    = { VERB | ADV | distance | notation | phrase }
    distance    = NUM [ "squares" ]
    phrase      = [ ADP ] noun phrase
    noun phrase = { DET | side } { place } [ piece ]
    place       = cell | ADJ | "corner" | "row" | NUM | ...

People leave out words and change their order, so the grammar asks for little. What each phrase
does in the move is settled on the board, in `roles.py`.
"""

from dataclasses import dataclass, field

from engines.language.lexicon import Word

PLACES = ("cell", "place", "way", "region", "column", "ordinal", "gap")
LINES = ("row", "rank", "column")


@dataclass
class Phrase:
    """A noun phrase, with any preposition: "with my left knight", or "on the top row"."""

    preposition: Word | None = None
    verb: str = ""
    """The meaning of the last verb before it."""
    owner: Word | None = None
    place: list[Word] = field(default_factory=list)
    piece: Word | None = None

    @property
    def role(self) -> str:
        """The meaning of its preposition, or "near" for one such as "above"."""
        word = self.preposition
        return "" if word is None else word.meaning if word.sort == "role" else word.sort

    @property
    def is_cell(self) -> bool:
        return any(word.sort == "cell" for word in self.place)

    def __str__(self) -> str:
        words = (self.preposition, self.owner, *self.place, self.piece)
        return " ".join(word.text for word in words if word)


@dataclass
class Sentence:
    """`leftovers` are the words that have no place in an order."""

    words: list[Word]
    verbs: list[str] = field(default_factory=list)
    kinds: list[Word] = field(default_factory=list)
    adverbs: list[Word] = field(default_factory=list)
    distance: int | None = None
    notation: list[str] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    leftovers: list[Word] = field(default_factory=list)

    def meanings(self, *sorts: str) -> list[str]:
        """List the meaning of each word of these sorts."""
        return [word.meaning for word in self.words if word.sort in sorts]

    def has(self, *sorts: str) -> bool:
        return bool(self.meanings(*sorts))

    @property
    def names_a_piece(self) -> bool:
        return any(each.piece for each in self.phrases)

    @property
    def is_specific(self) -> bool:
        """Whether it says more about a move than which piece makes it."""
        parts = self.notation, self.kinds, self.adverbs, self.distance
        has_place = any(each.place or each.role == "near" for each in self.phrases)
        return has_place or any(parts) or "take" in self.verbs or "capture" in self.verbs


def parse(words: list[Word]) -> Sentence:
    """Group a sentence's words into its parts."""
    return _Parser(words).sentence()


class _Parser:
    def __init__(self, words: list[Word]) -> None:
        self._sentence, self._verb = Sentence(words), ""
        self._rest = [word for word in words if word.tag != "INTJ"]

    def sentence(self) -> Sentence:
        found = self._sentence
        while self._rest:
            word = self._next()
            if word.sort == "act" or (word.sort == "past" and word.meaning):
                self._verb = self._take().meaning
                found.verbs.append(self._verb)
            elif word.sort == "kind":
                found.kinds.append(self._take())
                self._verb = word.meaning
            elif word.tag == "ADV" and word.sort in ("way", "line"):
                found.adverbs.append(self._take())
            elif word.sort == "notation":
                found.notation.append(self._take().meaning)
            elif word.tag == "NUM" and self._next(1).meaning not in LINES:
                self._distance()
            elif word.sort == "and":
                self._conjunction()
            elif not self._phrase():
                found.leftovers.append(self._take())
        return found

    def _next(self, ahead: int = 0) -> Word:
        return self._rest[ahead] if ahead < len(self._rest) else Word("")

    def _take(self) -> Word:
        return self._rest.pop(0)

    def _distance(self) -> None:
        number = self._take()
        if self._sentence.distance is not None:
            self._sentence.leftovers.append(number)
        self._sentence.distance = int(number.meaning)
        if self._next().sort == "step" or self._next().meaning == "square":
            self._take()

    def _conjunction(self) -> None:
        """One move may be "take it and promote", but "e4 and d4" is two."""
        word, after = self._take(), self._next()
        goes_on = after.tag in ("VERB", "ADP", "ADV") or after.sort == "way"
        if not goes_on and (self._sentence.phrases or self._sentence.notation):
            self._sentence.leftovers.append(word)

    def _phrase(self) -> bool:
        """Read a phrase, and say whether one began here."""
        found, before = self._sentence, len(self._rest)
        phrase = Phrase(verb=self._verb)
        if self._next().tag == "ADP":
            phrase.preposition = self._take()
        while self._next().tag == "DET" or self._next().sort == "side":
            word = self._take()
            phrase.owner = phrase.owner if word.sort == "article" else word
        self._place(phrase)
        if self._next().sort == "piece" and not (phrase.role == "to" and phrase.is_cell):
            phrase.piece = self._take()
        elif self._next().sort == "move":
            self._take()
        is_followed = self._next().tag in ("VERB", "ADV", "NUM", "PROPN")
        if phrase.owner or phrase.place or phrase.piece:
            found.phrases.append(phrase)
        elif phrase.preposition and not (is_followed or phrase.preposition.text == "over"):
            found.leftovers.append(phrase.preposition)  # "Move the knight to"
        return len(self._rest) < before

    def _place(self, phrase: Phrase) -> None:
        """Read the words for one place, as far as "the middle of the top row"."""
        place = phrase.place
        while True:
            word, last = self._next(), place[-1] if place else Word("")
            is_line = word.tag == "NUM" and {last.meaning, self._next(1).meaning} & {*LINES}
            is_place = word.sort in PLACES and word.tag != "ADV"
            if phrase.is_cell and word.meaning != "square":
                return
            if is_place or is_line:
                place.append(self._take())
            elif (
                place
                and (word.sort, word.meaning) == ("role", "on")
                and (gap := self._rest_of_place())
            ):
                del self._rest[:gap]
            else:
                return

    def _rest_of_place(self) -> int:
        """Count the words before a place goes on, as "of the" in "the middle of the top row"."""
        gap = 2 if self._next(1).sort == "article" else 1
        return gap if self._next(gap).sort in ("place", "way", "ordinal") else 0
