"""The home screen, the screen of a game, and the dialogs that they open."""
