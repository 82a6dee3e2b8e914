"""Results as text, Markdown, HTML and exports."""
