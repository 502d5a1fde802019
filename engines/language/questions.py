"""Tells what a question is about. It can do no harm, so its unknown words are passed over."""

from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from engines.language.grounding import fitting
from engines.language.lexicon import Word
from engines.language.meaning import (
    COMMAND,
    HINT,
    JUDGE,
    LAST_MOVE,
    MOST_DESCRIBED,
    PLAY,
    SAY,
    STANDING,
    THREAT,
    Meaning,
    confirmed,
    examples,
    one_of,
    puzzled,
)
from engines.language.parser import Sentence, parse
from engines.language.scene import Scene
from games.errors import InputError
from games.position import Position


def question(sentence: Sentence, scene: Scene, asked: Meaning | None) -> Meaning:
    """Return what a question means. "It" may be the one move that was last `asked` about."""
    position, cues = scene.position, {*sentence.meanings("topic", "question", "modal")}
    if cues - {"open", "can", "how", ""} == {"help"}:
        return Meaning(SAY, position, text=f"Type {examples(scene)}")
    if sentence.has("past") and not cues & {"standing", "threat", "check"}:
        return _about_the_past(sentence, scene)
    if commands := {*sentence.meanings("command")} - {"resign", "draw"}:
        return confirmed(Meaning(COMMAND, position, text=commands.pop()))
    if not position.legal_moves() or sentence.has("command"):
        return Meaning(STANDING, position)
    if "turn" in cues and not cues & {"hint", "should"}:
        return Meaning(SAY, position, text=f"It is {scene.game.sides[position.player]}'s move.")
    # "Is Nf3 safe?" is about a move, but "is the knight on f3 safe?" is about a piece.
    has_move = sentence.verbs or sentence.kinds or sentence.notation or not sentence.names_a_piece
    subject = scene.player_of(next((each.owner for each in sentence.phrases if each.owner), None))
    is_theirs = subject == 1 - position.player and "you" not in (
        word.text for word in sentence.words
    )
    if cues & {"threat", "safe"} and (is_theirs or not (sentence.is_specific and has_move)):
        return Meaning(THREAT, position)
    if "check" in cues:
        alarm, side = scene.vocabulary.alarm(), scene.game.sides[position.player]
        return Meaning(SAY, position, text=f"{side} {alarm}." if alarm else "No.")
    if "standing" in cues and not sentence.has("notation", "cell", "kind"):
        asks_how = cues & {"hint", "should"} or {"how", "can"} <= cues or "howto" in cues
        return Meaning(HINT if asks_how else STANDING, position)
    if is_theirs and not (sentence.phrases[0].verb or cues & {"better", "why", "verdict"}):
        return Meaning(THREAT, position)  # "What will he do?", or "can he take my queen?"
    if sentence.is_specific or any(each.piece and each.piece.meaning for each in sentence.phrases):
        return _about_a_move(sentence, scene, cues)
    return _about_the_position(sentence, scene, cues, asked)


def _about_the_position(
    sentence: Sentence, scene: Scene, cues: set[str], asked: Meaning | None
) -> Meaning:
    position = scene.position
    is_of_moving = sentence.verbs or sentence.has("move") or "do" in cues
    if "moves" in cues or (cues == {"can", "open"} and is_of_moving):
        return _listed(position, position.legal_moves())
    if "better" in cues:
        return Meaning(HINT if "open" in cues else STANDING, position)
    if asked and len(asked.moves) == 1 and cues & {"why", "verdict"}:
        return Meaning(JUDGE, asked.position, asked.moves)
    if "hint" in cues or {"open", "verdict"} <= cues:
        return Meaning(HINT, position)
    if cues & {"why", "verdict"}:
        return _about_the_past(sentence, scene)
    if is_of_moving and (cues & {"open", "how", "howto", "should"} or sentence.has("request")):
        return Meaning(HINT, position)
    raise puzzled(sentence, scene)


def _about_a_move(sentence: Sentence, scene: Scene, cues: set[str]) -> Meaning:
    position = scene.position
    parts = groupby(sentence.words, lambda word: (word.sort, word.meaning) == ("question", "or"))
    options = [_bare([*words]) for is_or, words in parts if not is_or]
    options = [each for each in options if each.is_specific or each.names_a_piece]
    try:
        groups = [
            fitting(replace(each, verbs=each.verbs or options[0].verbs), scene) for each in options
        ]
    except InputError:
        # At a move that is already on the board, "why not Nf3?" asks about another in its place.
        if "why" in cues and "can" not in cues and sentence.has("notation", "cell"):
            with suppress(InputError):
                return _about_the_past(sentence, scene)
        raise
    moves = [*dict.fromkeys(move for group in groups for move in group)]
    if not moves:
        raise puzzled(sentence, scene)
    if len(groups) > 1 and len(moves) <= MOST_DESCRIBED:
        return Meaning(JUDGE, position, (*moves,))
    if sentence.has("request") and not (cues or sentence.has("not")):
        return confirmed(one_of(position, moves, PLAY))
    if len(moves) > 1 and cues & {"moves", "can"} and "hint" not in cues:
        return _listed(position, moves)
    if len(moves) > 1 and (cues & {"open", "hint", "howto"} or len(groups) > 1):
        return Meaning(HINT, position, (*moves,))
    return one_of(position, moves, JUDGE)


def _about_the_past(sentence: Sentence, scene: Scene) -> Meaning:
    """Find a move among the last two that were played, or else among those that could have been."""
    owners = sentence.meanings("owner")
    if not sentence.is_specific:
        return Meaning(LAST_MOVE, scene.position, text=owners[0] if owners else "")
    found = []
    for after in scene.position.trail()[:0:-1][:2]:
        assert after.previous
        with suppress(InputError):
            moves = fitting(_bare(sentence.words), Scene(after.previous, scene.is_flipped))
            if after.last_move in moves:
                return Meaning(JUDGE, after.previous, (after.last_move,))
            found.append(one_of(after.previous, moves, JUDGE))
    if not found:
        raise InputError("that fits neither of the last two moves: go back to it, and ask there")
    return found[-1] if "mine" in owners else found[0]


def _bare(words: list[Word]) -> Sentence:
    """Parse a question's move alone, without the "would you" or the "is it good to"."""
    return parse(
        [word for word in words if word.sort not in ("owner", "side") and word.text != "it"]
    )


def _listed(position: Position, moves: list[str]) -> Meaning:
    shown = sorted(position.game.display_move(position, move) for move in moves)
    mover = "You" if position.game.is_puzzle else position.game.sides[position.player]
    return Meaning(SAY, position, (*moves,), f"{mover} can play {', '.join(shown)}.")
