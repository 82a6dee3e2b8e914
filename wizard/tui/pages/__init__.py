"""One small class for each page that the user sees."""
