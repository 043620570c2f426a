"""What the rules need to know. Folds record, and never decide."""
