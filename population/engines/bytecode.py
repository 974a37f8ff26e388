"""What a function does with a value that it loads, read off its bytecode.

Bytecode rather than source, so that a rule typed at a prompt or sent to a worker is read as well.
"""

import dis
import re
from functools import lru_cache
from hashlib import sha256
from types import CodeType
from typing import Any, NamedTuple

_FILLERS = ("CACHE", "EXTENDED_ARG", "NOP", "NOT_TAKEN", "RESUME")
_CONSTANTS = ("LOAD_CONST", "LOAD_SMALL", "LOAD_COMMON")
_PUSHES = (*_CONSTANTS, "LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF", "PUSH_NULL")
_ENDS = ("POP_", "STORE_", "JUMP_", "RETURN_", "RAISE_", "END")


class Instruction(NamedTuple):
    """`effect` is the change in the stack's depth. `joins` says that a jump leads here."""

    operation: str
    argument: Any
    effect: int
    offset: int
    joins: bool

    @property
    def pushes(self) -> bool:
        """Whether it only puts something on the stack."""
        return self.operation.startswith(_PUSHES)

    @property
    def pushes_none(self) -> bool:
        return self.operation.startswith(_CONSTANTS) and self.argument is None

    @property
    def reads_attribute(self) -> bool:
        return self.operation in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR")


@lru_cache(maxsize=4096)
def instructions(code: CodeType) -> tuple[Instruction, ...]:
    found = []
    for each in dis.get_instructions(code):
        if each.opname not in _FILLERS:
            # From Python 3.14 on, a subscript is one of the binary operators.
            subscript = each.opname == "BINARY_OP" and each.argrepr == "[]"
            effect = dis.stack_effect(each.opcode, each.arg, jump=False)
            operation = "BINARY_SUBSCR" if subscript else each.opname
            found.append(
                Instruction(operation, each.argval, effect, each.offset, each.is_jump_target)
            )
    return (*found, Instruction("END", None, 0, len(code.co_code), False))


def content(code: CodeType) -> bytes:
    """A digest of what code does, whatever its name and its place in a file."""

    def spelt(constant: object) -> object:
        if isinstance(constant, CodeType):
            return content(constant)
        return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant

    names = code.co_names, code.co_varnames, code.co_freevars, code.co_argcount, code.co_flags & 12
    facts = repr((names, list(map(spelt, code.co_consts)))).encode()
    return sha256(code.co_code + code.co_exceptiontable + facts).digest()


def item_read(steps: tuple[Instruction, ...], at: int) -> tuple[int, int] | None:
    """If all that happens to the value of step `at` is `value[...]`: that step, and how many
    indexes it has. A slice does not count, since it may be a view that can be written to."""
    depth, last = 0, steps[at]
    if not steps[at + 1].pushes:
        return None
    while True:
        at += 1
        step = steps[at]
        if step.operation == "BINARY_SUBSCR" and depth == 1:
            if last.operation == "BUILD_TUPLE":
                return at, last.argument
            return at, len(last.argument) if isinstance(last.argument, tuple) else 1
        reaches_under = step.operation in ("COPY", "SWAP") and step.argument > depth
        parts = step.argument if isinstance(step.argument, tuple) else (step.argument,)
        slices = "SLICE" in step.operation or any(isinstance(each, slice) for each in parts)
        depth, last = depth + step.effect, step
        # The condition of `value[a if condition else b]` is gone before the index comes.
        decides = "JUMP" in step.operation and "_IF_" in step.operation and steps[at + 1].pushes
        if depth < (0 if decides else 1) or reaches_under or slices or step.operation == "END":
            return None
        if step.operation == "JUMP_FORWARD":
            at = next(n for n, each in enumerate(steps) if each.offset >= step.argument) - 1


def last_argument_of(
    steps: tuple[Instruction, ...], first: int, last: int, count: int = 1
) -> str | None:
    """If the value that steps `first` to `last` load ends the `count` arguments of a call to a
    global name, and the others are plain variables: that name."""
    called = steps[last + 1].operation in ("PRECALL", "CALL") and steps[last + 1].argument == count
    callee, *others = steps[max(first - count, 0) : first] or (steps[-1],)
    plain = all(each.pushes and each.effect == 1 for each in others)
    return callee.argument if called and plain and callee.operation == "LOAD_GLOBAL" else None


def spells_a_value(steps: tuple[Instruction, ...], at: int) -> bool:
    """Whether step `at` may turn a value into text, other than for a `raise` or a `print`."""
    operation, argument = steps[at][:2]
    named = operation.startswith("LOAD_") and isinstance(argument, str)
    template = named and operation == "LOAD_CONST" and re.search("%[sra]", argument)
    called = named and "FAST" not in operation and argument in ("str", "format", "format_map")
    if not (operation.startswith("FORMAT_") or template or called):
        return False
    ends = [n for n, step in enumerate(steps) if step.operation.startswith(_ENDS)]
    first, last = max((n for n in ends if n < at), default=-1) + 1, min(n for n in ends if n > at)
    prints = steps[first][:2] == ("LOAD_GLOBAL", "print") and steps[last].operation == "POP_TOP"
    return not (prints or steps[last].operation == "RAISE_VARARGS")
