"""The pages that show how a correction has changed a race, and for whom."""
