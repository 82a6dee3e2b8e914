"""A run folder as one .tar.xz. The same files always give the same bytes."""

from __future__ import annotations

import contextlib
import lzma
import os
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from wizard.model.errors import BadInput
from wizard.sources.archives import PlainBudget
from wizard.store.confined import read_plain
from wizard.store.files import sync_path
from wizard.store.journal import JOURNAL
from wizard.store.paths import DISK_FULL
from wizard.store.runs import is_passing_file, run_name, summarise
from wizard.text import KIB, MIB
from wizard.values import frozen

# xz's usual dictionary takes 94 MiB to pack with. This one takes 13.
_FILTERS = ({"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": MIB},)
_MODIFIED = 946_684_800  # any fixed time serves but 0, of which tar warns
_ENDINGS = (".tar.xz", ".txz")
_CHUNK_BYTES = 64 * KIB


@frozen
class Packing:
    run: Path
    run_id: str
    files: Sequence[str]  # relative to the run's folder
    left_out: Sequence[str]  # links and special files


def plan_packing(run: Path) -> Packing:
    """All files are listed before any is read, so a refusal is quick."""
    summary = summarise(run)
    if summary.status == "running":
        raise BadInput(
            f"run {summary.id} is still going; export it when it has ended, "
            f"or end it now with: benchwiz stop {run_name(run)}"
        )
    budget = PlainBudget(run)
    files, left_out = [], []
    folders = [""]
    while folders:
        folder = folders.pop()
        for entry in list(os.scandir(run / folder)):
            name = folder + entry.name
            if is_passing_file(name):
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{name}/")
            elif entry.is_file(follow_symlinks=False):
                budget.spend(entry.stat().st_size, name.count("/") + 1)
                files.append(name)
            else:
                left_out.append(name)
    if JOURNAL not in files:
        raise BadInput(f"{run} has no {JOURNAL} of its own, so it holds no results to export")
    return Packing(run, summary.id, sorted(files), sorted(left_out))


def packed(packing: Packing) -> Iterator[bytes]:
    compressor = lzma.LZMACompressor(filters=_FILTERS)
    for name in packing.files:
        for chunk in _member(packing.run / name, f"{packing.run_id}/{name}"):
            yield compressor.compress(chunk)
    yield compressor.compress(bytes(2 * tarfile.BLOCKSIZE))  # how a tar archive ends
    yield compressor.flush()


def _member(path: Path, name: str) -> Iterator[bytes]:
    with read_plain(path) as file:
        entry = tarfile.TarInfo(name)
        entry.size = os.fstat(file.fileno()).st_size
        entry.mtime = _MODIFIED
        yield entry.tobuf(tarfile.GNU_FORMAT)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
        if file.tell() != entry.size:
            raise BadInput(f"{path} changed while it was packed; export the run again")
    yield bytes(-entry.size % tarfile.BLOCKSIZE)


def write_archive(packing: Packing, path: Path, *, force: bool = False) -> None:
    if os.path.isdir(path):
        raise BadInput(f"{path} is a folder; name a file, such as {path / packing.run_id}.tar.xz")
    if not path.name.lower().endswith(_ENDINGS):
        raise BadInput(f"an export is a tar archive packed with xz; end the name {path.name!r} in .tar.xz")
    if os.path.lexists(path) and not force:
        raise BadInput(f"{path} exists; choose another name, or replace it with --force")
    if Path(os.path.realpath(path.parent)).is_relative_to(packing.run.resolve()):
        raise BadInput(f"{path} would become part of the run; write it outside the run's folder")
    draft = path.with_name(f".benchwiz-{os.urandom(6).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.writelines(packed(packing))
        sync_path(draft)  # it may be on a card that is about to be pulled
        draft.replace(path)
        sync_path(path.parent)
    except OSError as error:
        if str(error.filename).startswith(f"{packing.run}/"):
            raise
        cure = "; make room, or use --console, which writes nothing" if error.errno in DISK_FULL else ""
        raise BadInput(f"cannot write {path}: {error.strerror}{cure}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
