"""The choices that make one tree search differ from another."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The defaults are plain UCT. Values run from -1 for a loss to 1 for a win."""

    exploration: float = 1.4
    """The constant of the UCB exploration term: what a move gains by having been tried seldom."""
    first_play_reduction: float = 0.2
    """First-play urgency: under PUCT, an untried move counts as this much worse than its parent."""
    temperature: float = 1.0
    """A residual network's logits are divided by this. Above 1, its unlikely moves get a look."""
    solver: bool = False
    """Prove wins, draws and losses from the ends of games upwards."""
    rave: bool = False
    """Let a move's results later in a simulation stand in for results as the next move."""
    rave_equivalence: float = 1000.0
    """The most visits that any amount of such evidence is worth."""
    priors: bool = False
    """Start each move with the wins or losses that the game's `rate_moves` gives it."""
    bias: float = 0.0
    """What each of those wins adds to a move's UCB score, fading as the move is tried."""
    expand_after: int = 1
    """The visits that a leaf needs before it gets children."""
    informed: bool = False
    """Draw playouts from the game's `playout_move`."""
    horizon: int = 1000
    """The plies after which a playout gives way to the evaluator."""
    margin: float = 0.0
    """The most that the size of a win adds to it, so that a won game is still played well."""
    reuse: bool = True
    """Keep the part of the tree that the game has moved into."""
    megabytes: float = 256.0
