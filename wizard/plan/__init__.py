"""Turns answers into builds, cells, steps, needs and an estimate."""
