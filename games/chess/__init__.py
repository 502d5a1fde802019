"""Chess: legal move generation on bitboards, notation, and a hand-written evaluation."""
