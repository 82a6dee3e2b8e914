import sys

import polib

from tests.translation.messages import extract
from tests.translation.updating import CATALOGUES, problems, update

left = [f"not a literal: {place}" for place in extract().escapes]
for path in CATALOGUES:
    update(path)
    left += (f"{path.name}: {problem}" for problem in problems(polib.pofile(str(path)), extract().messages))
print("\n".join(left) or "The catalogues are complete.")
sys.exit(bool(left))
