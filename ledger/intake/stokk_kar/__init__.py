"""What Stokk Kar is given: its setup, and typed actions."""
