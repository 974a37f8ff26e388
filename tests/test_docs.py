"""Every `python` and `sh` example in the docs runs, page by page, in an empty folder."""

import re
import shlex
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if re.search("```(python|sh)", p.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    scope, ran = {"__name__": "__main__"}, 0
    for language, name, text in BLOCK.findall(page.read_text("utf-8")):
        if named := name or "".join(re.findall(r"\A# (\S+\.\w+)\n", text)):
            Path(named).write_text(text, "utf-8")
            sys.path_importer_cache.clear()
        elif language == "python":
            exec(compile(text, str(page), "exec"), scope)
            ran += 1
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if words := shlex.split(line, comments=True):
                    assert words[0] == "triggerlab", line
                    done = cli(*words[1:])
                    assert done.code == 0, (line, done.err)
                    ran += 1
    assert ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_layout_in_the_architecture_page_is_the_real_one():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = set(re.findall(r"(?<![\w/])(?:domain|population|scenarios)/[\w/.]*[\w/]", page))
    assert [path for path in named if not (ROOT / path).exists()] == []
    packages = [f"{p.parent.relative_to(ROOT)}/" for p in ROOT.glob("[dps]*/*/__init__.py")]
    assert set(packages) <= named
