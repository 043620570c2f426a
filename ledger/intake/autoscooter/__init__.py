"""What Autoscooter is given: its setup, and typed actions."""
