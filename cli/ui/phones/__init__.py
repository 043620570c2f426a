"""Serves the table to phones in the room. It shares no route and no key with the page."""
