"""The game master's TOML files: the setup, his sheet for a round, and the notice."""
