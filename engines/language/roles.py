"""Semantic role labelling: says what each phrase of a sentence may be in the move.

"On f3" is where the knight stands in "take with the knight on f3", and where it goes in "put the
knight on f3". A phrase that could be either is given both roles, so that nothing is guessed.
"""

from engines.language.parser import Phrase, Sentence
from engines.language.scene import Scene
from games.errors import InputError

ORIGIN, TARGET, VICTIM, PROMOTION = ANY_ROLE = ("origin", "target", "victim", "promotion")
OF_PREPOSITION = {"from": ORIGIN, "with": ORIGIN, "to": TARGET, "via": TARGET, "over": VICTIM}
TAKING = ("take", "capture", "recapture")

Roles = tuple[str, ...]


def captures(sentence: Sentence, scene: Scene) -> bool:
    """Say whether the move must capture. Where pieces are placed, "take the corner" need not."""
    verbs = {*sentence.verbs, *sentence.meanings("kind")}
    if not scene.pieces_move and sentence.has("place", "cell", "way", "region"):
        verbs.discard("take")
    return bool(verbs & {*TAKING})


def roles_of(sentence: Sentence, scene: Scene, *, is_reply: bool) -> list[Roles]:
    """List the roles of each phrase."""
    found: list[Roles] = []
    for at, phrase in enumerate(sentence.phrases):
        earlier, later = sentence.phrases[:at], sentence.phrases[at + 1 :]
        of_piece = found[-1] if earlier and earlier[-1].piece else ()
        if phrase.role != "near" and scene.player_of(phrase.owner) == 1 - scene.position.player:
            if not (is_reply or (phrase.verb in TAKING and phrase.role != "with")):
                raise InputError(f"it is {scene.game.sides[scene.position.player]}'s move")
            found.append((VICTIM,))
        elif is_reply and not sentence.verbs and phrase.role in ("", "on", "near"):
            found.append(ANY_ROLE)
        elif phrase.role != "near" and (phrase.piece or not phrase.place):
            may_promote = bool(sentence.kinds) or any(each.is_cell for each in earlier)
            is_given = any(each.role == "over" for each in later)  # "Trade it for the knight"
            roles = _of_a_piece(phrase, scene, may_promote=may_promote)
            found.append((ORIGIN,) if is_given else roles)
        elif not scene.pieces_move:
            is_victim = VICTIM in of_piece or phrase.role == "over"
            found.append(
                (VICTIM,) if is_victim else (TARGET, VICTIM)[: 1 + (phrase.verb in TAKING)]
            )
        else:
            names_more = any(
                each.place and not each.piece and each.role != "from" for each in later
            )
            goes_on = names_more or bool(sentence.adverbs or sentence.distance)
            goes_on |= captures(sentence, scene) and phrase.verb not in TAKING
            found.append(_of_a_place(phrase, of_piece, goes_on=goes_on))
    return found


def _of_a_piece(phrase: Phrase, scene: Scene, *, may_promote: bool) -> Roles:
    is_taken = phrase.verb in TAKING and phrase.role != "with" and not phrase.owner
    if is_taken or phrase.role == "over":
        return (VICTIM,)
    if not scene.pieces_move:
        return (TARGET,)
    if phrase.role == "to":
        return (PROMOTION,) if phrase.piece and phrase.piece.meaning else (TARGET,)
    return (ORIGIN, PROMOTION) if may_promote else (ORIGIN,)


def _of_a_place(phrase: Phrase, of_piece: Roles, *, goes_on: bool) -> Roles:
    """`of_piece` are the roles of a piece that was just named. A sentence `goes_on` if something
    else in it may say where the move ends."""
    if phrase.role in OF_PREPOSITION:
        return (OF_PREPOSITION[phrase.role],)
    if VICTIM in of_piece or (phrase.verb in TAKING and not of_piece):
        return (VICTIM, TARGET)
    if of_piece and goes_on and not phrase.is_cell:
        return (ORIGIN,)  # "The knight on the left to d2"
    if of_piece and not goes_on:
        is_numbered = any(word.meaning.isdigit() for word in phrase.place)  # "Tile 7"
        if phrase.verb == "put" or not (phrase.role or is_numbered):
            return (TARGET,)
        return (ORIGIN, TARGET)
    is_bare = not phrase.role and phrase.verb not in ("go", "put")
    if goes_on and not (phrase.role or phrase.is_cell):
        return (ORIGIN,)  # "d takes e5"
    return (ORIGIN, TARGET) if phrase.is_cell and (goes_on or is_bare) else (TARGET,)
