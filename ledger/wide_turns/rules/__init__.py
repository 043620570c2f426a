"""The rules of wide turns: docs/wide-turns.md."""
