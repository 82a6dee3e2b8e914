"""Frozen values, the kinds of answer, and errors."""
