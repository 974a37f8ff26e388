"""What Python and a kernel tell one another, beside the kernel's arguments."""

import ctypes

GAVE_UP = -(1 << 62)
"""What a kernel returns when a check fails."""
STOP = ctypes.c_int64(0)
"""While this is not 0, a user's rule gives up in any long loop."""

ENTRY, STOP_SYMBOL = "triggerlab_kernel", "triggerlab_stop"
LOOSE_SYMBOL = "triggerlab_loose"
"""A constant: whether the rule anywhere keeps a whole number in the place of a fraction."""


class NotCompilable(Exception):  # noqa: N818
    """Compiled code cannot do just what Python would. The message is one line."""
