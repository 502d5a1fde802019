"""AlphaZero: a network guides a tree search, and learns from what that search finds."""
