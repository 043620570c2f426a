"""How Turbo 2000 is played. game.py puts it together."""
