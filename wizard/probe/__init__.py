"""Finds out what the machine and its compilers are."""
