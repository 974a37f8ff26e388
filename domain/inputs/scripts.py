"""Taking a class or a function out of the user's own Python file."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from domain.inputs.errors import InputError, unknown
from domain.inputs.files import Sources, full, is_users, read_bytes, read_once, typed_path
from domain.inputs.options import split_options


def script_in(text: str) -> tuple[Path, str] | None:
    """The file and the rest of `path/file.py:name:key=value`, if the text is like that."""
    match = re.fullmatch(r"(.+?\.py):(\w+(?::.*)?)", text.strip(), re.DOTALL)
    return (typed_path(match[1]), match[2]) if match else None


def short_name(text: str) -> str:
    """`path/file.py:name` without the folders."""
    script = script_in(text)
    return f"{script[0].name}:{script[1]}" if script else text


def load_from_script(text: str) -> tuple[object, dict[str, str]]:
    """The object and the options that `path/file.py:name` or `path/file.py:name:key=value` names.

    The file runs under a name of its own, so it may be called `domain.py`.
    """
    if (script := script_in(text)) is None:
        raise InputError(f"Write {text!r} as FILE.py:NAME, with the name of what to take from it.")
    path, (name, options) = script[0], split_options(script[1])
    with read_once() as sources:
        if full(path) not in sources.made:
            sources.made[full(path)] = _executed(path, sources)
    names: dict[str, Any] = sources.made[full(path)]
    if name not in names:
        raise unknown(f"name in {path}:", name, (each for each in names if each[0] != "_"))
    return names[name], options


def _executed(path: Path, sources: Sources) -> dict[str, Any]:
    source = read_bytes(path)
    module_name = f"triggerlab_script_{sha256(source).hexdigest()[:16]}"
    spec = spec_from_file_location(module_name, full(path))
    assert spec is not None
    module = module_from_spec(spec)
    with _own_modules(full(path), sources):
        sys.modules[module_name] = module  # Dataclasses look their module up while it runs.
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except Exception as error:
            raise InputError(f"{path} failed to run: {type(error).__name__}: {error}") from error
    return vars(module)


@contextmanager
def _own_modules(script: Path, sources: Sources) -> Iterator[None]:
    """Within this, a script can import the files beside it, as Python lets any script do.

    They are forgotten afterwards, so that an edit takes effect and workers are sent their code.
    """
    known, writes = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(script.parent))
    sys.path_importer_cache.pop(str(script.parent), None)
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes
        if str(script.parent) in sys.path:
            sys.path.reverse()
            sys.path.remove(str(script.parent))
            sys.path.reverse()
        for name in set(sys.modules) - known:
            file = getattr(sys.modules[name], "__file__", None) or ""
            if file.endswith(".py") and is_users(file):
                if full(file).is_relative_to(script.parent):
                    del sys.modules[name]
                if full(file) != script:
                    sources.note(full(file), script)
