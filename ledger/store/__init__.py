"""A campaign on disk: commits, private data and caches. Knows no game."""
