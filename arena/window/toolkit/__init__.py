"""A small immediate-mode GUI toolkit on pygame. It knows nothing of games."""
