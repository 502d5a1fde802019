"""Draws boards in many styles, and fits the network that reads their cells."""
