"""Reads, writes, fetches and sends mail. It knows no game."""
