"""Gazettes and the campaign site: a game builds pages, which are set as HTML or PDF."""
