"""private/journal/: the private side of a game by mail, as records and their folds.

inbox, waiting sheets, players, outbox = fold(log, journal)
"""
