"""The reports of the Formula Dé league."""
