"""Lets `python -m arena` stand in for the `arena` command."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # `-m` puts the working folder first, where a user's own `bots` or `chess.py` would hide ours.
    if not sys.flags.safe_path and Path(sys.path[0]) != Path(__file__).parents[1]:
        del sys.path[0]

    from arena.cli.main import main

    main()
