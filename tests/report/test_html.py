import json
import os
import re
import subprocess
from html import unescape

import pytest

from tests.support.made_runs import full_run, made_run, metric
from tests.support.user import require
from wizard.report.writing import write_report

MARKUP = '<img src=x onerror="document.title=1"></svg><script>'
# The report allows no script, so a page around it does the measuring.
PROBE = """<iframe src="report.html" width="360"></iframe><iframe src="report.html" width="1200"></iframe>
<pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify([...Array(2).keys()].map(n => {
  const view = frames[n], all = selector => [...view.document.querySelectorAll(selector)];
  return {
    overflow: view.document.documentElement.scrollWidth - view.innerWidth,
    loaded: view.performance.getEntriesByType("resource").length + all("img, script").length,
    text: view.document.body.innerText,
    charts: all("svg").map(svg => Math.max(
      ...[...svg.querySelectorAll(".series")].map(part => part.getBoundingClientRect().width))),
    smallest: Math.min(...all("svg text").map(text => text.getBoundingClientRect().height)),
    cut: all("svg text").filter(text => {
      const box = text.getBBox();
      return box.x < 0 || box.x + box.width > text.ownerSVGElement.viewBox.baseVal.width;
    }).map(text => text.textContent),
    signs: [...new Set(all("td.better, td.worse").map(td => view.getComputedStyle(td, "::before").content))],
    marks: all("svg .mark").map(text => text.textContent).filter(Boolean),
    whiskers: all("svg .whisker").length,
    colours: [...new Set(all("svg polyline.series").map(line => view.getComputedStyle(line).stroke))],
  };
}));
</script>"""


@pytest.fixture
def page(tmp_path):
    odd = made_run([metric(MARKUP, n, labels={"variant": MARKUP * n}) for n in (1, 2)], MARKUP)
    write_report([full_run("stock"), full_run("tuned", 1.1), odd], tmp_path / "report.html")
    return tmp_path / "report.html"


def chromium(path, *options):
    require("chromium")
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]
    command += ["--disable-background-networking", "--disable-component-update"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={path.parent / 'profile'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    return subprocess.run(
        [*command, *options, path.as_uri()], capture_output=True, text=True, check=True
    ).stdout


def test_the_page_refers_to_nothing_outside_itself(page):
    text = page.read_text()
    assert not re.search(r"https?:|<script|<img|@import|url\(", text)
    assert text.count("<svg") >= 6


@pytest.mark.real
def test_on_a_phone_and_on_a_desktop(page):
    probe = page.with_name("probe.html")
    probe.write_text(PROBE)
    dom = chromium(probe, "--allow-file-access-from-files", "--dump-dom")
    for seen in json.loads(unescape(re.search("<pre>(.*?)</pre>", dom, re.DOTALL)[1])):
        assert seen["overflow"] <= 0
        assert seen["loaded"] == 0
        assert seen["cut"] == []
        assert len(seen["signs"]) >= 2
        assert MARKUP in seen["text"]
        assert min(seen["charts"]) > 20
        assert seen["smallest"] >= 8
        assert set(seen["marks"]) == {"L1", "L2"}
        assert seen["whiskers"] >= 16
        assert len(seen["colours"]) >= 2


@pytest.mark.real
def test_it_prints(page):
    pdf = page.with_suffix(".pdf")
    chromium(page, f"--print-to-pdf={pdf}")
    assert 3 <= len(re.findall(rb"/Type /Page\b", pdf.read_bytes())) <= 20
