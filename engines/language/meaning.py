"""What a sentence comes to, and the words in which a person is asked to say more."""

from collections.abc import Sequence
from dataclasses import dataclass

from engines.language.parser import Sentence
from engines.language.scene import Scene
from games.errors import InputError, quoted
from games.position import Position

PLAY, COMMAND, ASK, SAY = "play", "command", "ask", "say"
JUDGE, HINT, THREAT, STANDING, LAST_MOVE = "judge", "hint", "threat", "standing", "last"
"""The intents that take a search to answer."""
MOST_LISTED, MOST_DESCRIBED = 6, 3


@dataclass(frozen=True)
class Meaning:
    """What is wanted, and of which `moves` in which position."""

    intent: str
    position: Position
    moves: tuple[str, ...] = ()
    text: str = ""
    """What to say or ask; a command's name; or whose last move is meant, `mine` or `theirs`."""
    then: str = PLAY
    """The intent that a reply to `ASK` completes."""


def one_of(position: Position, moves: Sequence[str], intent: str) -> Meaning:
    """Go ahead with the only move, or ask which is meant."""
    if len(moves) == 1:
        return Meaning(intent, position, (*moves,))
    shown = {move: position.game.display_move(position, move) for move in moves}
    moves, scene = sorted(moves, key=shown.__getitem__), Scene(position)
    origins = {act.move: act.origin for act in scene.acts if act.move in moves and act.origin}
    if len({*origins.values()}) == len(moves) <= MOST_DESCRIBED and not position.game.is_puzzle:
        for move, cell in origins.items():
            where = scene.vocabulary.names[cell]
            shown[move] = f"the {scene.piece(cell)} on {where} ({shown[move]})"
    *others, last = map(shown.__getitem__, moves)
    text = f"Which do you mean: {', '.join(others)} or {last}?"
    if len(moves) > MOST_LISTED:
        text = f"That fits {len(moves)} moves, such as {others[0]} and {last}. Which one?"
    return Meaning(ASK, position, (*moves,), text, intent)


def confirmed(meaning: Meaning) -> Meaning:
    """Ask before acting on what is only the likeliest reading."""
    position = meaning.position
    if meaning.intent == COMMAND:
        return Meaning(SAY, position, text=f'If you mean "{meaning.text}", type that.')
    if meaning.intent != PLAY:
        return meaning
    shown = position.game.display_move(position, meaning.moves[0])
    return Meaning(ASK, position, meaning.moves, f'Play {shown}? Say "yes" if so.')


def examples(scene: Scene) -> str:
    return f'a move, an order such as "{scene.vocabulary.example}", or "what should I do?"'


def puzzled(sentence: Sentence, scene: Scene) -> InputError:
    """Build the one line for a sentence that is not understood."""
    unknown = [word.text for word in sentence.words if word.tag == "X"]
    fault = f"I do not know {quoted(unknown[0])}" if unknown else "I do not follow"
    return InputError(f"{fault}. Type {examples(scene)}")
