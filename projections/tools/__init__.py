"""The pages and scripts that run Pitbook and DuckDB in a player's browser."""
