"""The compiled part: a small Prolog machine, and the search for thresholds."""
