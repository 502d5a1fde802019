"""Measures bots on suites of problems, and our speed beside that of other programs."""
