"""What is read from a log of the Formula Dé league."""

from pathlib import Path

from projections import tabletop

SQL = (
    *tabletop.SQL,
    Path(__file__).with_name("sql"),
)
