"""The terminal under Textual: what it can show, what it sends, and the fewest bytes that draw it."""
