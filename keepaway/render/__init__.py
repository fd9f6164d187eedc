"""Pictures of a game: in arrays, in a window and in video files."""

import os

# pygame would greet on stdout, where results go. SDL would take Ctrl-C and SIGTERM for itself.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
