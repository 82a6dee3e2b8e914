"""benchwiz: a guided benchmark wizard for Linux boards."""

__version__ = "0.1.0"
