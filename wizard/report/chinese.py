"""The Chinese wording of reports, by the English phrase and by finding code."""

PHRASES: dict[str, str] = {}
FINDINGS: dict[str, str] = {}
