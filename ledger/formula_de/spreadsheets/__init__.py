"""Finished races from a club's spreadsheet."""
