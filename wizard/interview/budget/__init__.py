"""Fits the answers that nobody gave to a time budget. Only a run with a budget loads it."""
