"""The `pitbook` command. It imports the ledger late, so that `--help` starts fast."""
