"""What wide turns are given: a setup, and typed actions."""
