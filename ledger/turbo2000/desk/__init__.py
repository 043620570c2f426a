"""The order desk of Turbo 2000: sheets come in, wait in private/, and get receipts."""
