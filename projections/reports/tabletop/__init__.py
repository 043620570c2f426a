"""The reports of the table games. A game gives its scene and standings, and gets the rest."""
