"""The game master's TOML files: the setup, and his sheet for a round."""
