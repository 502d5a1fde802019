"""Scores plain words on a file of phrases, and lists those that are not understood as it says.

    python -m tests.benchmarks.phrases tests/engines/phrases/unseen.txt

A line that starts with `#` sets up a board: a game, `flipped` if it is, and after a colon its moves
or `from` a position. Any other line has what should happen, a colon, and sentences between `|`.
`>` separates a sentence from the reply to it.
"""

import sys
from pathlib import Path

import games
from engines.language.dialogue import understand
from engines.language.meaning import ASK, COMMAND, JUDGE, PLAY
from games.errors import InputError


def cases(path):
    for board in Path(path).read_text("utf-8").split("# ")[1:]:
        (name, moves), *lines = (line.split(":", 1) for line in board.splitlines() if line)
        game, moves = games.load(name.split()[0]), moves.strip()
        is_set_up = moves.startswith("from ")
        position = game.parse(moves[5:]) if is_set_up else game.start().play_all(moves.split())
        for wanted, texts in lines:
            for text in texts.split("|"):
                yield position, "flipped" in name, text.strip(), wanted


def outcome(position, is_flipped, text):
    """Return what happens, as a file of phrases writes it, and what the person is told."""
    meaning = None
    try:
        for sentence in text.split(" > "):
            asked = meaning if meaning and meaning.intent == ASK else None
            meaning = understand(position, sentence, asked, is_flipped=is_flipped)
    except InputError as refusal:
        return "refuse", str(refusal)
    shown = [position.game.display_move(meaning.position, move) for move in meaning.moves]
    details = {PLAY: shown, JUDGE: shown, COMMAND: [meaning.text]}.get(meaning.intent, [])
    return " ".join([meaning.intent, *details]), meaning.text


def misses(path):
    """List each phrase that is misread."""
    results = ((text, wanted, *outcome(*case, text)) for *case, text, wanted in cases(path))
    return [each for each in results if each[2] != each[1]]


if __name__ == "__main__":
    wrong, count = misses(sys.argv[1]), len([*cases(sys.argv[1])])
    for text, wanted, found, words in wrong:
        print(f"{text!r}: wanted {wanted}, found {found}. {words}")
    played = sum(found.startswith(PLAY) for _, _, found, _ in wrong)
    print(f"{count - len(wrong)} of {count} as wanted. {played} played a move that was not.")
