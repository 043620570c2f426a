"""Text, TOML and spreadsheets as people save them, turned into data. Knows no game."""
