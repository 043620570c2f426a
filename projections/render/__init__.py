"""Sets blocks and lines as text, HTML and PDF. Knows nothing of the log."""
