"""The vocabulary of the log: frozen structs and their codec. Private; see docs/python-api.md."""
