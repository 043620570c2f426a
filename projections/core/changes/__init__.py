"""What all games share of the pages that show how a correction has changed a round."""
