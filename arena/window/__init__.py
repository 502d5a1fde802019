"""The desktop window. Nothing that draws the home screen imports numba, so it opens at once."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "plyground")
os.environ.setdefault("SDL_VIDEO_ALLOW_SCREENSAVER", "1")
