"""How wide turns are played. game.py puts it together."""
