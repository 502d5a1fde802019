"""What a line of play shows about a move, for the coach. A game adds its own motifs in a subclass.

The coach searches, and hands over the lines. A motif reads them and searches no further, so all
that it says can be checked by replaying a line.
"""

from pkgutil import resolve_name

from games.game import Game
from games.motifs.claims import BLUNDER, GRADES, INACCURACY, MISTAKE, Advantage, Claim, Variation
from games.motifs.general import Motifs

__all__ = [
    "BLUNDER",
    "GRADES",
    "INACCURACY",
    "MISTAKE",
    "Advantage",
    "Claim",
    "Motifs",
    "Variation",
    "motifs_of",
]


def motifs_of(game: Game) -> Motifs:
    """Return the game's own motifs, or else the general ones."""
    kind: type[Motifs] = resolve_name(game.motifs) if game.motifs else Motifs
    return kind(game)
