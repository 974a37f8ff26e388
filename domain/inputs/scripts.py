"""Taking a class or a function out of the user's own Python file."""

import re
import sys
from hashlib import sha256
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from domain.inputs.errors import InputError, unknown
from domain.inputs.options import split_options


def load_from_script(text: str) -> tuple[object, dict[str, str]]:
    """The object and the options that `path/file.py:name` or `path/file.py:name:key=value` names.

    The file runs under a name of its own, so it may be called `domain.py`.
    """
    match = re.fullmatch(r"(.+\.py):(\w+(?::.*)?)", text.strip())
    if match is None:
        raise InputError(f"Write {text!r} as FILE.py:NAME, with the name of what to take from it.")
    path = Path(match[1]).expanduser()
    name, options = split_options(match[2])
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    module_name = f"triggerlab_script_{sha256(source).hexdigest()[:16]}"
    spec = spec_from_file_location(module_name, path)
    assert spec is not None
    module = module_from_spec(spec)
    sys.modules[module_name] = module  # Dataclasses look their module up while it runs.
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except Exception as error:
        raise InputError(f"{path} failed to run: {type(error).__name__}: {error}") from error
    finally:
        del sys.modules[module_name]  # So that a sweep sends workers the code, not a name.
    if name not in vars(module):
        raise unknown(f"name in {path}:", name, (n for n in vars(module) if n[0] != "_"))
    return vars(module)[name], options
