"""Learning from the games that others have played, with scikit-learn."""
