"""What a Formula Dé league is given: its setup, typed actions, and spreadsheets."""
