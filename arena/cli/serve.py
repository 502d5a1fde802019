"""`arena serve`."""

import sys
from typing import Annotated

from arena.cli.options import Depth, GameArgument, Movetime, Nodes, Seed, argument
from games.errors import InputError


def serve(
    game: GameArgument,
    bot: Annotated[str, argument("BOT", "The bot that plays.")] = "best",
    movetime: Movetime = None,
    nodes: Nodes = None,
    depth: Depth = None,
    seed: Seed = None,
) -> None:
    """Be an engine for another program: UCI for chess, GTP for Go and Othello.

    The limits apply to moves for which that program sets none.
    """
    import bots
    import games
    from arena.protocols.gtp import GtpServer
    from arena.protocols.uci import UciServer
    from games.capabilities import Uci

    chosen = games.load(game)
    if chosen.protocol is None:
        raise InputError(f"{chosen.name} has no protocol: UCI is for chess, GTP for Go and Othello")
    limits = bots.Limits(movetime, nodes, depth)
    with bots.load(bot, seed) as player:
        player.check(chosen)
        _load_blas()
        kind = UciServer if isinstance(chosen.protocol, Uci) else GtpServer
        server = kind(chosen, player, limits, _say)
        server.serve(line.decode(errors="replace").lstrip("\ufeff") for line in sys.stdin.buffer)


def _load_blas() -> None:
    """Compiling loads SciPy's BLAS, which hangs on Windows while another thread reads input."""
    import scipy.linalg.cython_blas  # noqa: F401


def _say(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()
