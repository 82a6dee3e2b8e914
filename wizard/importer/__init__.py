"""Makes runs from logs, console captures and reports."""
