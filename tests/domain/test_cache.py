"""The cache that CoLAG is kept in, tried on arrays that take no time to build."""

import io
import subprocess
import sys

import numpy as np
import pytest

from domain import load_domain
from domain.cache import cache_folder, cached, digest_of, with_progress
from domain.grammars.colag import build


class Store:
    def __init__(self, folder):
        self.folder = folder / "cache"
        self.source = folder / "rules.py"
        self.source.write_text("one")
        self.builds = 0

    def build(self):
        self.builds += 1
        return {"a": np.arange(5), "b": np.ones(3, np.uint8)}

    def load(self):
        key = digest_of([self.source])
        found = cached("toy", key, self.build, lambda x: [*x["a"], *x["b"]], "Building.")
        assert found == [0, 1, 2, 3, 4, 1, 1, 1]

    @property
    def file(self):
        (only,) = self.folder.iterdir()
        return only


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIGGERLAB_CACHE", str(tmp_path / "cache"))
    return Store(tmp_path)


def test_built_once_for_each_version_of_the_source(store):
    store.load()
    store.load()
    assert store.builds == 1
    store.source.write_text("two")
    store.load()
    assert store.builds == 2


def test_no_damaged_byte_gives_a_wrong_answer(store):
    store.load()
    whole = store.file.read_bytes()
    for place in range(len(whole)):
        store.file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        store.load()


@pytest.mark.parametrize("kept", [0, 10, 300])
def test_a_cut_file_is_built_again(store, caplog, kept):
    store.load()
    store.file.write_bytes(store.file.read_bytes()[:kept])
    store.load()
    store.load()
    assert store.builds == 2
    assert "damaged" in caplog.text


def test_a_pickle_is_not_loaded(store):
    store.load()
    np.savez(store.file, a=np.arange(5).astype(object), b=np.ones(3))
    store.load()
    assert store.builds == 2


def test_a_folder_that_cannot_be_written_only_costs_time(store, caplog):
    store.folder.write_text("a file is in the way")
    store.load()
    assert "TRIGGERLAB_CACHE" in caplog.text


BOTH = """
import sys, numpy as np
from domain.cache import cached

def build():
    print("building", flush=True)
    input()
    return {"a": np.arange(2_000_000)}

print(cached("toy", "key", build, lambda arrays: arrays["a"][-1], ""))
"""


def test_two_processes_can_build_at_once(store):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    both = [subprocess.Popen([sys.executable, "-c", BOTH], **pipes) for _ in range(2)]
    assert [each.stdout.readline() for each in both] == ["building\n"] * 2
    for each in both:
        print(file=each.stdin, flush=True)
    assert [each.communicate()[0] for each in both] == ["1999999\n"] * 2
    with np.load(store.file) as arrays:
        assert arrays["a"][-1] == 1_999_999


def test_the_folder_is_the_users_cache_folder(monkeypatch):
    monkeypatch.delenv("TRIGGERLAB_CACHE", raising=False)
    assert "triggerlab" in cache_folder().parts
    assert "cache" in str(cache_folder()).lower()


def test_colag_comes_from_the_cache_once_it_is_built(monkeypatch):
    first = load_domain("colag")
    monkeypatch.setattr(build, "clauses", lambda: pytest.fail("CoLAG was built again"))
    again = build.colag_domain()
    assert again.sentences == first.sentences
    assert all(map(np.array_equal, again.choice_points, first.choice_points))


@pytest.mark.parametrize("terminal", [False, True])
def test_the_bar_shows_only_on_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    assert list(with_progress("abc", 3, "Building")) == ["a", "b", "c"]
    assert ("Building" in stream.getvalue()) == terminal
