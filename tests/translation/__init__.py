"""Extracts the messages of reports, and keeps the catalogues in step. Run: python -m tests.translation"""
