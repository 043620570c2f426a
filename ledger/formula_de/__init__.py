"""How the Formula Dé league is played. game.py puts it together."""
