"""`--position PICTURE`, which may be followed by words that say what the picture does not."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.pictures import is_picture
from games.errors import InputError, unknown
from games.plumbing.system import typed_path

if TYPE_CHECKING:
    from arena.pictures.reading import Reading
    from games.game import Game
    from games.position import Position

TURNED = "turned"


class Picture(NamedTuple):
    path: Path
    words: list[str]

    @staticmethod
    def named_by(text: str | None) -> "Picture | None":
        for count in range(3) if text and text.strip() else ():
            name, *words = (text or "").strip().rsplit(maxsplit=count)
            if is_picture(name):
                return Picture(typed_path(name), [word.lower() for word in words])
        return None

    def read(self, game: "Game") -> "Reading":
        from arena.pictures.files import open_picture
        from arena.pictures.reading import read

        reading = read(open_picture(self.path), game, self.path.name)
        sides = [] if game.is_puzzle else [side.lower() for side in game.sides]
        known = sides + [TURNED] * (reading.is_turned is not None)
        for word in self.words:
            if word not in known:
                raise unknown("word after a picture", word, known)
            reading = reading.turned() if word == TURNED else reading.with_mover(sides.index(word))
        return reading

    def position(self, reading: "Reading") -> "Position":
        """Return the position of a reading. Say what it is, and what was assumed or in doubt."""
        from games.vocabulary import vocabulary_of

        game, player, name = reading.game, reading.player, self.path.name
        names = vocabulary_of(game)(game.start()).names
        doubts = ", ".join(names[cell] for cell in reading.doubtful)
        try:
            position = reading.position(player)
        except InputError as error:
            text = game.position_text(reading.cells.tolist(), player, reading.rights(player))
            doubts = doubts and f" (doubtful: {doubts})"
            raise InputError(f'{name} was read as "{text}"{doubts}, but {error}') from None
        assumed = []
        if not game.is_puzzle and reading.mover is None:
            other = f'"{name} {game.sides[1 - player].lower()}"'
            assumed.append(f"{game.sides[player]} is to move (if not, give {other})")
        if reading.is_turned is not None and TURNED not in self.words:
            near = "Black" if reading.is_turned else "White"
            assumed.append(f'it is seen from {near}\'s side (if not, give "{name} {TURNED}")')
        if rights := reading.rights(player):
            assumed.append(f"castling is allowed: {', '.join(rights)}")
        lines = [f"Read      {position}", *(f"Assumed   {each}" for each in assumed)]
        print(*lines, f"Doubtful  {doubts or 'no cell'}", sep="\n", end="\n\n", file=sys.stderr)
        return position
