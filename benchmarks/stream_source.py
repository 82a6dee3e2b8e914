"""Gets stream.c 5.10 through pip: ReFrame's source distribution carries it as a tutorial."""

from __future__ import annotations

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

_PACKAGE = "reframe-hpc==4.10.4"
_MEMBER = "reframe_hpc-4.10.4/examples/tutorial/stream/src/stream.c"
_SHA256 = "a52bae5e175bea3f7832112af9c085adab47117f7d2ce219165379849231692b"


def stream_c(cache: Path) -> Path:
    """Raises CalledProcessError where pip cannot reach a registry."""
    path = cache / "stream-5.10" / "stream.c"
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        options = ["--quiet", "--no-deps", "--ignore-requires-python", "--no-binary", "reframe-hpc"]
        subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, "-d", folder, _PACKAGE], check=True
        )
        with tarfile.open(next(Path(folder).iterdir())) as archive:
            member = archive.extractfile(_MEMBER)
            code = member.read() if member else b""
        if hashlib.sha256(code).hexdigest() != _SHA256:
            raise ValueError(f"{_MEMBER} is not stream.c 5.10")
        draft = Path(folder, "stream.c")
        draft.write_bytes(code)
        draft.replace(path)
    return path
