"""The text of lmbench's reference page."""

PUBLISHING = (
    "lmbench's licence allows publishing only results of unmodified benchmarks, and a formal publication "
    "must give all results and the raw file. Runs with the detail summary or the subset development are "
    "partial, and must be called so."
)
NOTES = ""
