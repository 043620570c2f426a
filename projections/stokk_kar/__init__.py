"""What is read from a log of Stokk Kar."""

from pathlib import Path

from projections import tabletop

SQL = (
    *tabletop.SQL,
    Path(__file__).with_name("sql"),
)
