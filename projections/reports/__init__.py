"""Reports: data first, then text."""
