"""Alpha-beta search. `search.py` is the algorithm, step by step, and `state.py` is its memory.

`deepening.py` and `engine.py` drive it from Python. The other files hold its refinements.
"""
