"""Reading the groups and the phenomena that a user gives the Parameter Setting Machine."""

import numpy as np
from numpy.typing import NDArray

from domain import Domain, InputError
from domain.inputs.errors import unknown
from population.speech.distributions import Feature


def given_groups(text: str, domain: Domain) -> NDArray[np.int64]:
    """Each parameter's group, from `V2/specifier+complement`. Those left out come last."""
    groups = text.split("/")
    found = np.full(len(domain.parameters), len(groups), dtype=np.int64)
    for number, group in enumerate(groups):
        for name in group.split("+"):
            if not name.strip():
                raise InputError(
                    f"psm: a parameter's name is missing in groups={text}. "
                    "Put + between the parameters of a group, and / between groups."
                )
            if found[parameter := domain.parameter_id(name)] < len(groups):
                raise InputError(f"psm: groups={text} names {name.strip()} twice.")
            found[parameter] = number
    return found


def given_phenomena(text: str, domain: Domain) -> NDArray[np.int64]:
    """The phenomena that `+V2:^Adv V S/+V2:^O1 V` names, laid out as `Domain.evidence` is.

    One more column, the last, has the parameters whose value is named at all.
    """
    count, sentences = len(domain.parameters), np.arange(len(domain.sentences))
    found = np.zeros((2, len(sentences) + 1), dtype=np.int64)
    for item in filter(str.strip, text.split("/")):
        name, colon, words = (part.strip() for part in item.partition(":"))
        if not colon:
            raise InputError(
                f"psm: write each phenomenon as VALUE:WORDS, such as '+V2:^O1 V', not {item!r}."
            )
        parameter, value = _value_named(name, domain)
        bit = 1 << count - 1 - parameter
        found[value, -1] |= bit
        if words:
            shown = sentences[Feature(word=words).selects(domain, 0, sentences)]
            if not len(shown):
                raise InputError(f"psm: no sentence of {domain.name} shows {words!r}.")
            found[value, shown] |= bit
    return found


def _value_named(name: str, domain: Domain) -> tuple[int, int]:
    """A value by its own name or, since names such as `0` can repeat, as `V2=1`."""
    parameter, equals, value = (part.strip() for part in name.partition("="))
    if equals:
        if value not in ("0", "1"):
            raise InputError(f"psm: in {name!r}, the value has to be 0 or 1.")
        return domain.parameter_id(parameter), int(value)
    names = [each for parameter in domain.parameters for each in parameter.values]
    wanted = name.replace("−", "-").casefold()
    places = [place for place, each in enumerate(names) if each.casefold() == wanted]
    if not places:
        raise unknown(f"{domain.name} value", name, names)
    if len(places) > 1:
        raise InputError(f"psm: several parameters have a value {name!r}. Write PARAMETER=0 or =1.")
    return divmod(places[0], 2)
