"""Reading the log: pure folds over events. Private; see docs/python-api.md."""
