"""Monte Carlo tree search for any two-player game.

Start with `simulation`: selection, expansion, playout and backpropagation. `nodes` and `steps` hold
the tree and what is done to it, `guided` puts a function in place of playouts, `network` makes
that a compiled network, and `search` runs any of them.
"""
