"""DuckDB: a table for each type of event, and the views over them."""
