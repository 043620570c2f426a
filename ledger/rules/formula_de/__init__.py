"""The rules of the Formula Dé league: docs/formula-de-rules.md."""
