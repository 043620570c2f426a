"""Races that count for nothing: the real rules, with throwaway dice."""
