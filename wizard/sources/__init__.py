"""Fetches, checks, unpacks and patches the programs' sources."""
