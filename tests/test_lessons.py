"""Every lesson runs, and says what its code gives.

An answer's figures are in bold. The cell's metadata has, under `figures`, an expression for each.
"""

import json
import re
from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient", reason="nbclient is not installed")
nbformat = pytest.importorskip("nbformat", reason="nbformat is not installed")

LESSONS = sorted(Path(__file__).parents[1].glob("lessons/*.ipynb"))
BOLD = re.compile(r"\*\*(.+?)\*\*")
NOT_FIGURES = re.compile(r"^\d\. |`.*?`|99%|V2|\bO[123]\b", re.MULTILINE)
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def answers(notebook):
    sources = [cell.source for cell in notebook.cells]
    return [c for c in notebook.cells[sources.index("## Answers") :] if c.cell_type == "markdown"]


def test_there_are_five():
    assert len(LESSONS) == 5


@each_lesson
def test_a_lesson_is_ready_to_hand_out(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    headings = [c.source.splitlines()[0] for c in notebook.cells if c.source.startswith("## ")]
    assert headings == ["## What to notice", "## What to try", "## Answers"]
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for cell in answers(notebook):
        unchecked = NOT_FIGURES.sub("", BOLD.sub("", cell.source))
        assert not re.search(r"\d", unchecked), unchecked


@each_lesson
def test_the_figures_quoted_are_those_that_the_code_gives(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, as_version=4)
    quoted = [figure for cell in answers(notebook) for figure in BOLD.findall(cell.source)]
    expressions = [each for cell in answers(notebook) for each in cell.metadata.get("figures", [])]
    check = (
        "import json\nfrom population.labels import percent\n"
        f"print(json.dumps([str(each) for each in [{', '.join(expressions)}]]))"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    nbclient.NotebookClient(
        notebook, timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert len(quoted) >= 5
    assert json.loads(outputs[-1].text) == quoted
    assert any("image/png" in output.get("data", {}) for output in outputs)
    warned = [each.text for each in outputs if each.get("name") == "stderr"]
    assert not [text for text in warned if "Warning" in text]
