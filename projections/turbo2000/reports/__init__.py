"""The reports of Turbo 2000."""
