"""Reads the players' sheets as orders. It checks only their syntax: the rules do the judging.

A text goes through three steps:

1. `scanning.py` leaves out quotes, and cuts the other lines into fields. A field is a keyword with
   its value, such as `BAU: W 600.000`. Text without a keyword is a stray field.
2. `finding.py` groups the fields into sheets, and passes over those that belong to none.
3. `reading.py` turns the fields of each sheet into orders.
"""
