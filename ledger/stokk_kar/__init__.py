"""How Stokk Kar is played. game.py puts it together."""
