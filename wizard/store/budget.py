"""The budget of a stored run."""

from __future__ import annotations

from wizard.model.budget import Change, Fit
from wizard.model.codec import from_json
from wizard.model.run import RunHeader
from wizard.store.shapes import whole
from wizard.values import replace


def stored_fit(header: RunHeader) -> Fit | None:
    """None without a budget, or where its record is damaged."""
    if not header.budget or not whole(Fit)(header.budget):
        return None
    changes = [from_json(Change, change) for change in header.budget.get("changes", ())]
    return replace(from_json(Fit, header.budget), changes=changes)
