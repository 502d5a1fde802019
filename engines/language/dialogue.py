"""Decides what a person wants: to move, to ask the coach, or to answer what was asked of them.

Only an order plays a move, and only if all of its words are known and just one move fits them.
"""

from contextlib import suppress
from dataclasses import replace

from engines.language.grounding import fitting
from engines.language.meaning import (
    COMMAND,
    MOST_LISTED,
    PLAY,
    SAY,
    Meaning,
    confirmed,
    one_of,
    puzzled,
)
from engines.language.parser import Sentence, parse
from engines.language.questions import question
from engines.language.scene import Scene
from engines.language.tagger import tag
from games.errors import AmbiguousMove, InputError, quoted
from games.position import Position

LONGEST_SENTENCE = 200
QUESTIONING = ("modal", "request", "question", "topic", "past")
"""The sorts of word that keep a sentence from being an order, even with no question mark."""


def understand(
    position: Position, text: str, asked: Meaning | None = None, *, is_flipped: bool = False
) -> Meaning:
    """Return what `text` means, or raise why it cannot be done.

    It may reply to what was last `asked`. `is_flipped` says that the board is seen from its top.
    """
    if len(text) > LONGEST_SENTENCE:
        raise InputError("that is too long: say one thing, in a short sentence")
    scene = Scene(position, is_flipped)
    words, is_respelt = tag(text, scene)
    sentence = parse(words)
    is_asked = "?" in text or any(word.tag in ("WH", "AUX") for word in words[:2])
    forbids = sentence.has("not") and (
        sentence.is_specific or not sentence.has("topic", "question")
    )
    if is_asked or (sentence.has(*QUESTIONING) and not forbids):
        return question(sentence, scene, asked)
    if forbids:
        return Meaning(SAY, position, text="Nothing is played. Say what you do want to play.")
    meaning = asked and _reply(sentence, Scene(asked.position, is_flipped), asked)
    if written := None if meaning else _notation(position, text, sentence):
        return written
    meaning = meaning or _order(sentence, scene)
    return confirmed(meaning) if is_respelt else meaning


def _notation(position: Position, text: str, sentence: Sentence) -> Meaning | None:
    """Read the whole text as the game writes a move, which may not look like English."""
    if sentence.has("article") or not position.legal_moves():
        return None  # Games ignore spaces, and would read "a b4" as a move.
    try:
        return Meaning(PLAY, position, (position.game.interpret(position, text.strip()),))
    except AmbiguousMove as doubt:
        return one_of(position, doubt.moves, PLAY)
    except InputError:
        return None


def _order(sentence: Sentence, scene: Scene) -> Meaning:
    position = scene.position
    if any(word.sort == "and" for word in sentence.leftovers):
        raise InputError("say one thing at a time")
    if sentence.has("command"):
        return _command(sentence, scene)
    if sentence.leftovers or not (sentence.verbs or sentence.names_a_piece or sentence.is_specific):
        return _half_understood(sentence, scene)
    if outcome := position.outcome():
        raise InputError(f"the game is over ({outcome.reason})")
    meaning = one_of(position, fitting(sentence, scene), PLAY)
    return meaning if sentence.verbs or sentence.is_specific else confirmed(meaning)


def _half_understood(sentence: Sentence, scene: Scene) -> Meaning:
    """If one word is unknown and the others fit one move, offer that."""
    if [word.tag for word in sentence.leftovers] == ["X"] and sentence.is_specific:
        with suppress(InputError):
            if len(moves := fitting(sentence, scene)) == 1:
                offer = confirmed(one_of(scene.position, moves, PLAY))
                unknown = quoted(sentence.leftovers[0].text)
                return replace(offer, text=f"I do not know {unknown}. {offer.text}")
    raise puzzled(sentence, scene)


def _command(sentence: Sentence, scene: Scene) -> Meaning:
    [word, *others] = sentence.leftovers
    if others or sentence.verbs or sentence.is_specific or "theirs" in sentence.meanings("owner"):
        raise puzzled(sentence, scene)
    if word.text == "take back" and any("recapture" in act.kinds for act in scene.acts):
        return Meaning(SAY, scene.position, text='Do you mean "undo", or "recapture"?')
    return Meaning(COMMAND, scene.position, text=word.meaning)


def _reply(sentence: Sentence, scene: Scene, asked: Meaning) -> Meaning | None:
    """Complete what was asked about. None is for a sentence that starts afresh."""
    position, moves = asked.position, asked.moves
    if sentence.leftovers:
        return None
    if not (sentence.verbs or sentence.names_a_piece or sentence.is_specific):
        # After the coach has spoken of a move, "OK" is no order to play it.
        agrees = sentence.has("yes") if asked.text else "play" in sentence.meanings("yes")
        return one_of(position, moves, asked.then) if agrees else None
    if len(moves) == 1:
        return None
    ordinals = [*map(int, sentence.meanings("ordinal"))]
    if ordinals and len(moves) <= MOST_LISTED and not sentence.has("place", "cell"):
        chosen = moves[-1:] if ordinals[0] < 0 else moves[ordinals[0] - 1 : ordinals[0]]
        return one_of(position, chosen or moves, asked.then)
    try:
        return one_of(position, fitting(sentence, scene, moves), asked.then)
    except InputError:
        has_target = any(each.role == "to" for each in sentence.phrases[1:])
        if sentence.verbs or sentence.kinds or sentence.notation or has_target:
            return None
        again = one_of(position, moves, asked.then)
        return replace(again, text=f"That fits none of them. {again.text}")
