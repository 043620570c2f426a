"""`pitbook post`: a campaign by mail that runs from the game master's mailbox."""
