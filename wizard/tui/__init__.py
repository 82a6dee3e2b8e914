"""The wizard as Textual screens."""
