"""What the app's controls hold, which of them apply, and the scenario that they describe."""

from dataclasses import dataclass, field, replace
from typing import Any

from domain import Domain, InputError, load_domain
from domain.catalog import domain_recipes
from domain.inputs.errors import unknown
from domain.inputs.options import Option, options_of
from population.learners import VL, Learner, built_in_learners, load_learner
from population.settings import SETTINGS, checked
from scenarios.running import Scenario

MAX_SIZE = 5_000
MAX_LEARNERS = 4
MAX_LISTED = 64
"""A domain with more grammars has its target typed, and cannot have all as targets at once."""
ALL = "all"

SKEWS = {
    "uniform": None,
    "length": ("Weight per word", 0.5),
    "zipf": ("Exponent", 1.0),
    "trigger": ("Triggers' share", 0.05),
}
"""The inputs on offer, each with the label and the default of its one number."""


@dataclass
class Menu:
    """The domains and learners that a page may ask for. Only the server's owner adds files."""

    domains: list[str] = field(default_factory=lambda: list(domain_recipes()))
    learners: list[str] = field(default_factory=lambda: list(built_in_learners()))
    opening: dict[str, Any] = field(default_factory=dict)

    def extend(self, domains: list[str], learners: list[str]) -> None:
        """Offer these too, and open the page on them."""
        for each in domains:
            load_domain(each)
        for each in learners:
            load_learner(each)
        self.domains = list(dict.fromkeys(domains + self.domains))
        self.learners = list(dict.fromkeys(learners + self.learners))
        self.opening = {"domain": domains[0]} if domains else {}
        self.opening |= {"learners": tuple(learners[:MAX_LEARNERS])} if learners else {}

    def first_form(self) -> "Form":
        form = replace(Form(), **self.opening)
        return form.in_domain(form.domain)


MENU = Menu()


@dataclass(frozen=True)
class Form:
    """The controls. Numbers are kept as they were typed, and checked by `scenario`."""

    domain: str = SETTINGS["domain"].default
    target: str = "g0100"
    start: str = ALL
    learners: tuple[str, ...] = ("tla", "sstl")
    rate: str = "0.5"
    size: str = "1000"
    seed: str = "1"
    skew: str = SETTINGS["input"].default
    amount: str = ""
    parameter: str = "V2"
    noise: str = "0"
    success: str = "language"
    among: str = "untrapped"

    def loaded(self) -> Domain:
        return load_domain(_offered("domain", self.domain, MENU.domains))

    def in_domain(self, name: str) -> "Form":
        """These settings in another domain, with a target, a start and a parameter that it has."""
        domain = replace(self, domain=name).loaded()
        first = int(domain.grammars[0]) if domain.tabulated else 0
        target = domain.label(domain.names.get("english", first))
        if domain.size > MAX_LISTED and "english" in domain.names:
            target = "english"
        names = [each.name for each in domain.parameters]
        parameter = "V2" if "V2" in names else names[0]
        moved = replace(self, domain=name, target=target, start=ALL, parameter=parameter)
        return moved if moved.skew in moved.skews else moved.with_skew("uniform")

    def with_skew(self, skew: str) -> "Form":
        number = SKEWS.get(skew)
        return replace(self, skew=skew, amount=f"{number[1]:g}" if number else "")

    # Which controls apply

    def _kinds(self) -> list[Learner]:
        return [load_learner(each) for each in self.learners if each in MENU.learners]

    @property
    def has_start(self) -> bool:
        return any(each.has_start for each in self._kinds())

    @property
    def has_rate(self) -> bool:
        return any(map(_takes_rate, self.learners))

    @property
    def has_success(self) -> bool:
        """Whether the success rule can make a difference, as it does if a target has a superset."""
        domain = self.loaded()
        if not domain.tabulated or (self.target == ALL and domain.size > MAX_LISTED):
            return False
        try:
            targets = domain.grammars if self.target == ALL else [domain.grammar(self.target)]
        except InputError:
            return False
        return any(len(domain.supersets(int(each))) > 1 for each in targets)

    @property
    def has_among(self) -> bool:
        """Whether there is a choice of denominator. Under noise, all learners count."""
        return not self.noise.strip("0.,% ") and not any(k.never_stops for k in self._kinds())

    @property
    def skews(self) -> list[str]:
        return [each for each in SKEWS if each != "trigger" or self.loaded().parametric]

    def scenario(self) -> Scenario:
        """What `triggerlab run` would be given to do the same."""
        domain = self.loaded()
        if not 1 <= len(self.learners) <= MAX_LEARNERS:
            raise InputError(f"Choose 1 to {MAX_LEARNERS} learners to compare.")
        if self.target.strip() == ALL and domain.size > MAX_LISTED:
            raise InputError(
                f"{domain.name} has {domain.size:,} grammars. Choose one as the target."
            )
        learners = [_offered("learner", each, MENU.learners) for each in self.learners]
        if self.has_rate:
            rate = _typed("The learning rate", self.rate, options_of(VL)["rate"])
            learners = [f"{each}:rate={rate}" if _takes_rate(each) else each for each in learners]
        noise = _typed(
            "Noise", self.noise.rstrip("% ") or "0", Option(0.0, at_least=0, at_most=100)
        )
        return Scenario(
            domain=self.domain,
            learners=learners,
            target=self.target.strip(),
            start=self.start.strip() if self.has_start else ALL,
            size=checked("size", self.size, "The size", at_most=MAX_SIZE),
            seed=checked("seed", self.seed, "The seed"),
            input=self._input(domain),
            noise=f"{noise:f}%",
            success=self.success if self.has_success else None,
            among=self.among if self.has_among else None,
        )

    def _input(self, domain: Domain) -> str:
        number = SKEWS[_offered("input", self.skew, self.skews)]
        if number is None:
            return self.skew
        amount = _typed(number[0], self.amount, Option(0.0))
        if self.skew == "trigger":
            parameter = domain.parameters[domain.parameter_id(self.parameter)].name
            return f"trigger:parameter={parameter},share={amount}"
        return f"{self.skew}:{'base' if self.skew == 'length' else 'exponent'}={amount}"


def _takes_rate(learner: str) -> bool:
    """An entry of the menu that has options of its own keeps them."""
    return (
        learner in MENU.learners
        and "=" not in learner
        and "rate" in options_of(type(load_learner(learner)))
    )


def _typed(name: str, text: str, option: Option) -> Any:
    return option.check(name, text.strip())


def _offered(kind: str, name: str, menu: list[str]) -> str:
    """A page can send any text, and a name with `.py` in it would be run."""
    if name not in menu:
        raise unknown(kind, str(name), menu)
    return name
