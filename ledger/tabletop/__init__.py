"""Playing a table game: actions, undo, secret orders and help. Knows no particular game."""
