"""Searches for one-player games.

They count nodes as Korf did: the start once, and every child generated, except the one that
takes the last move back. Their kernels work in short slices, between which Python checks limits.
"""
