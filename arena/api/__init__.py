"""The commands as Python calls. `arena` exports them, and the command line is built on them."""
