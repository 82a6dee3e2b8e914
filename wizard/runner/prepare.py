"""Fetches, unpacks and patches every source before a run starts, so that a bad one stops it in time."""

from __future__ import annotations

import shutil
from collections.abc import Callable

from wizard.model.errors import BadInput
from wizard.plan.plan import Plan, make_plan
from wizard.sources.fetch import fetch_source
from wizard.sources.tree import lay_out

Progress = Callable[[str], None]


def lay_out_builds(plan: Plan, progress: Progress) -> Plan:
    """Gives the plan anew, since an unpinned source's hash, and so its build folder, is known only now."""
    sources = {build.suite.name: build.setup.source for build in plan.builds if not build.cached}
    if not sources:
        return plan
    offline = plan.request.offline
    fetched = {
        name: fetch_source(source, offline=offline, progress=progress) for name, source in sources.items()
    }
    plan = make_plan(plan.request)
    for build in plan.builds:
        if not build.cached:
            folder = build.setup.build_dir
            for patch in build.patches:
                progress(f"Patching {build.suite.name} with {patch.file.name}: {patch.reason}")
            try:
                shutil.rmtree(folder, ignore_errors=True)  # what an unfinished build of ours left
                folder.parent.mkdir(parents=True, exist_ok=True)
                lay_out(
                    fetched[build.suite.name], folder, build.suite.overlay, [p.file for p in build.patches]
                )
            except OSError as error:
                cure = "make room there, or move the cache with XDG_CACHE_HOME"
                raise BadInput(
                    f"cannot build in {folder.parent}: {error.strerror or error}; {cure}"
                ) from None
    return plan
