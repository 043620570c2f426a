"""A campaign on disk: commits, private data and caches. It knows no game."""
