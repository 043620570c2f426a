"""Turbo 2000's sheets, setup file and game master's sheet."""
