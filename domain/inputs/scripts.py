"""Taking a class or a function out of the user's own Python file."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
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
    elsewhere = users_modules()  # Those that the user's program had imported before.
    for value in list(vars(module).values()):
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        file = elsewhere.get(name) if isinstance(name, str) else None
        if file and not (full(path).parent / file.name).is_file():
            sources.note(file, full(path))
    return vars(module)


@contextmanager
def _own_modules(script: Path, sources: Sources) -> Iterator[None]:
    """Within this, a script can import the files beside it, as Python lets any script do.

    They are read anew, and forgotten afterwards. So they are never another folder's modules of the
    same names, an edit takes effect, and workers are sent their code.
    """
    home = script.parent

    def is_beside(name: str) -> bool:
        top = name.partition(".")[0]
        there = (home / f"{top}.py").is_file() or (home / top / "__init__.py").is_file()
        return there and top != "__main__"

    aside = {name: sys.modules.pop(name) for name in users_modules() if is_beside(name)}
    known, writes = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(home))
    sys.path_importer_cache.pop(str(home), None)
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes
        with suppress(ValueError):
            sys.path.remove(str(home))
        for name, file in users_modules().items():
            if name not in known:
                if file.is_relative_to(home):
                    del sys.modules[name]
                if file != script:
                    sources.note(file, script)
        sys.modules.update(aside)


def users_modules() -> dict[str, Path]:
    """The files of the imported modules that are neither triggerlab's nor a library's, by name."""
    files = {
        n: str(getattr(m, "__dict__", {}).get("__file__")) for n, m in sys.modules.copy().items()
    }
    return {n: full(f) for n, f in files.items() if f.endswith(".py") and is_users(f)}
