"""The wizard as plain ASCII lines."""
