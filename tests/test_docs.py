import re
import runpy
from pathlib import Path

TOP = Path(__file__).parent.parent


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(TOP / "docs/generate.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run: python docs/generate.py"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in (TOP / "README.md", *TOP.glob("docs/**/*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    readme = (TOP / "README.md").read_text(encoding="utf-8")
    assert not [page.name for page in TOP.glob("docs/*.md") if f"(docs/{page.name})" not in readme]
