"""What Pitbook says to whoever hosts a game by mail."""
