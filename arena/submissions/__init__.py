"""Turns what a class hands in, in whatever shape it comes, into one entrant for each student."""
