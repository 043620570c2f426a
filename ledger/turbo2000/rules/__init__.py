"""Reiner Knizia's Turbo 2000. Rules are cited by their numbers in docs/rules-turbo2000.md."""
