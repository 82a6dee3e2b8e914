"""From a journal to results, findings and comparisons."""
