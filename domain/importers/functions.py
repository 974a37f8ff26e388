"""A domain from a user's Python function, which gives the sentences of each grammar."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from domain.core import MAX_TABULATED_PARAMETERS, Domain, GrammarLike, spelling
from domain.importers.listing import from_sentences
from domain.inputs.errors import InputError, unknown
from domain.inputs.options import Option
from domain.inputs.scripts import load_from_script, short_name
from domain.parameters import Parameter, named_parameter, numbered_parameters, values_of
from domain.trees import Tree

Language = Callable[..., Iterable[str] | Iterable[Tree] | None]
MAX_PAIRS = 10_000_000
"""The most sentences that a function may give, over all grammars."""


def domain_from_function(
    language: Language,
    parameters: int | Sequence[str | Parameter] | None = None,
    *,
    name: str | None = None,
    names: Mapping[str, GrammarLike] | None = None,
) -> Domain:
    """The domain in which `language` gives each grammar's sentences, as text or as trees.

    The function has one argument for each parameter, and gets 0 or 1 for each. An argument's
    default is its parameter's default. If `parameters` are given, by number or by name, it gets one
    tuple of all the values instead. For an illegal grammar it gives `None`, or no sentences.
    """
    name = name or str(getattr(language, "__name__", "function"))
    declared = _of_signature(language, name) if parameters is None else _declared(parameters, name)
    if not 1 <= len(declared) <= MAX_TABULATED_PARAMETERS:
        raise InputError(
            f"{name} has {len(declared)} parameters. A function is called for every grammar, so "
            f"it takes 1 to {MAX_TABULATED_PARAMETERS}."
        )
    if len({each.name.casefold() for each in declared}) < len(declared):
        raise InputError(f"Two parameters of {name} have the same name.")
    languages: dict[tuple[int, ...], list[Any]] = {}
    copies: dict[Any, Any] = {}
    room = MAX_PAIRS
    for grammar in range(1 << len(declared)):
        values = values_of(grammar, len(declared))
        named = dict(zip((each.name for each in declared), values, strict=True))
        given = _call(name, language, named if parameters is None else values, room)
        room -= len(given)
        languages[values] = [copies.setdefault(each, each) for each in given]
    if not copies:
        raise InputError(f"{name} gives no sentences for any grammar.")
    if len({isinstance(each, Tree) for each in copies}) > 1:
        raise InputError(f"{name} gives both text and trees. Give one or the other.")
    if isinstance(next(iter(copies)), Tree):
        domain = _of_trees(name, declared, languages)
    else:
        legal = {grammar: each for grammar, each in enumerate(languages.values()) if each}
        domain = from_sentences(name, declared, legal)
    domain.names.update({key: domain.grammar(each) for key, each in (names or {}).items()})
    return domain


def _of_signature(language: Language, name: str) -> list[Parameter]:
    found = []
    for argument in inspect.signature(language).parameters.values():
        if argument.kind not in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY):
            raise InputError(f"{name} needs a plain named argument for each parameter.")
        default = argument.default
        if default not in (argument.empty, 0, 1):
            raise InputError(f"{name}: the default of {argument.name} must be 0 or 1.")
        found.append(
            named_parameter(argument.name, None if default is argument.empty else int(default))
        )
    return found


def _declared(parameters: int | str | Sequence[str | Parameter], name: str) -> list[Parameter]:
    if isinstance(parameters, int | str):
        count = Option(1, at_least=1, at_most=MAX_TABULATED_PARAMETERS)
        return numbered_parameters(count.check(f"{name}: parameters", parameters))
    return [named_parameter(each) if isinstance(each, str) else each for each in parameters]


def _call(
    name: str, language: Language, values: dict[str, int] | tuple[int, ...], room: int
) -> list[Any]:
    """What the function gives for one grammar, checked."""
    named = values if isinstance(values, dict) else {}
    call = f"{name}({', '.join(f'{key}={value}' for key, value in named.items()) or values})"
    try:
        result: Any = language(**named) if named else language(values)
        lone = isinstance(result, str | Tree)
        given = [] if result is None else list(islice([result] if lone else result, room + 1))
    except Exception as error:
        hint = (
            " To get one tuple of all the values, give the number of parameters, as in "
            "FILE.py:NAME:parameters=4."
        ) * (len(named) == 1 and isinstance(error, TypeError))
        raise InputError(f"{call} failed: {type(error).__name__}: {error}.{hint}") from error
    if len(given) > room:
        raise InputError(f"{name} gives more than {MAX_PAIRS:,} sentences over all its grammars.")
    for each in given:
        if not isinstance(each, str | Tree):
            raise InputError(f"{call} gave {each!r}. A sentence is text, such as 'S V', or a Tree.")
        if not (each.sentence() if isinstance(each, Tree) else each).strip():
            raise InputError(f"{call} gave a sentence with no words.")
    return [each if isinstance(each, Tree) else spelling(each) for each in given]


def _of_trees(
    name: str, parameters: Sequence[Parameter], trees: Mapping[tuple[int, ...], list[Tree]]
) -> Domain:
    """Treelets decide what a grammar licenses, so they have to agree with the function."""
    count = len(parameters)
    for values, own in trees.items():
        for tree in own:
            if foreign := tree.all_treelets() - set(enumerate(values)):
                raise InputError(
                    f"{name} gives the grammar {''.join(map(str, values))} a tree of "
                    f"{tree.sentence()!r} with {min(foreign)}, which that grammar lacks."
                )
    domain = Domain.from_trees(name, parameters, trees.__getitem__)
    for grammar in domain.grammars.tolist():
        given = {tree.sentence() for tree in trees[values_of(grammar, count)]}
        if len(given) < domain.language_sizes[grammar]:
            extra = next(each for each in domain.language(grammar) if each not in given)
            raise InputError(
                f"{name} does not give {extra!r} to the grammar {domain.bits(grammar)}, which has "
                "all the treelets of one of its trees. Add the treelet that the tree depends on."
            )
    return domain


def domain_from_script(text: str) -> Domain:
    """The domain that `FILE.py:NAME` names.

    That is a `Domain`, a function that returns one and may take options, or a function for
    `domain_from_function`, which takes the option `parameters`.
    """
    found, options = load_from_script(text)
    name = short_name(text)
    if isinstance(found, Domain) and not options:
        return found
    if not callable(found):
        wanted = "a function, to take options" if options else "a Domain or a function"
        raise InputError(f"{name} must be {wanted}.")
    signature = inspect.signature(found)
    try:
        signature.bind(**options)
    except TypeError:
        pass  # It has arguments that only a grammar can supply.
    else:
        made = _make(name, found, signature, options)
        if isinstance(made, Domain):
            return made
    for key in options.keys() - {"parameters"}:
        raise unknown(f"option of {name}:", key, ["parameters", *signature.parameters])
    return domain_from_function(found, options.get("parameters"), name=name)


def _make(
    name: str, make: Callable[..., object], signature: inspect.Signature, options: Mapping[str, str]
) -> object:
    """Call the function, with each option in the type of its default."""
    defaults = {key: each.default for key, each in signature.parameters.items()}
    typed = {key: Option(defaults.get(key)).check(key, text) for key, text in options.items()}
    try:
        return make(**typed)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{name} failed: {type(error).__name__}: {error}.") from error
