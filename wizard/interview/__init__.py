"""Asks and resolves the questions; reads and writes answer files."""
