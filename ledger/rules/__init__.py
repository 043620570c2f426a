"""Pure deciders: no files, no clock, and no chance but the round's dice."""
