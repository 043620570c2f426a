"""Blocks and lines, set as text, HTML and PDF. Knows nothing of the log."""
