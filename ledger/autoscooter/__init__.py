"""How Autoscooter is played. game.py puts it together."""
