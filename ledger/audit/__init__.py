"""Checking the log, and correcting it without rewriting it."""
