"""Takes finished races from a club's spreadsheet."""
