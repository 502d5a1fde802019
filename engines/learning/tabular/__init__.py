"""Methods that keep a value for every move of every position, for games that small."""
