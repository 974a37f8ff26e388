"""Listening to what the library logs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("triggerlab")


@contextmanager
def logging_to(handler: logging.Handler) -> Iterator[None]:
    """Within this, the handler is given every notice and warning."""
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
