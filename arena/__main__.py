"""Lets `python -m arena` stand in for the `arena` command."""

from arena.cli.main import main

main()
