"""Refusing work that cannot fit in this machine's memory."""

from domain import InputError


def require_memory(needed: int, what: str, advice: str) -> None:
    """Raise an `InputError` about `what` unless so many bytes are free."""
    if needed > 200e6:
        import psutil

        if needed > (available := psutil.virtual_memory().available):
            raise InputError(
                f"{what} needs about {needed / 1e9:,.0f} GB of memory, and "
                f"{available / 1e9:.1f} GB is free. {advice}"
            )
