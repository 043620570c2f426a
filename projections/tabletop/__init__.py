"""What all table games share. A game gives its state and its scene, and gets the rest."""

from pathlib import Path

SQL = (Path(__file__).with_name("sql"),)
