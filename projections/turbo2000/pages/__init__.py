"""The pages of a Turbo 2000 campaign."""
