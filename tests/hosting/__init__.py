"""A seeded simulation of a campaign that is left alone, with all that can go wrong around it.

`python -m tests.hosting --steps N --seed S` runs a long one.
"""
