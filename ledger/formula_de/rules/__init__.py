"""The rules of the Formula Dé league: docs/rules-formula-de.md."""
