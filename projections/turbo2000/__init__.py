"""What is read from a log of Turbo 2000."""

from pathlib import Path

SQL = (Path(__file__).with_name("sql"),)
