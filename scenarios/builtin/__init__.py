"""The built-in scenarios. Each is a short script, to copy and change, that defines `scenario`.

A script may also define `finish(report)`, which adds a conclusion or more figures.
"""

import pkgutil
from importlib import import_module
from types import ModuleType


def built_in_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def built_in_script(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
