"""The games, as the log's headers and `init --game` name them."""

GAMES = ("turbo2000", "formula-de", "stokk-kar", "autoscooter", "wide-turns")
DEFAULT_GAME = GAMES[0]
