"""An associative memory of games: `collection` reads a file, and `memory` recalls from it."""
