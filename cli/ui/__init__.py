"""The game master's page: a small web application on `Campaign`, for his own computer."""
