"""The one training loop: play, store, fit, match against the best so far, and again."""
