"""The rules of Stokk Kar: docs/stokk-kar.md."""
