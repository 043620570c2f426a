"""A past race, played again with another entry of one team. Nothing of it is ever stored."""
