"""The controls of the app's sidebar. One that would do nothing is not shown."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import solara
from reacton import ipyvuetify as v

from domain import Domain
from population.success import SUCCESS_RULES
from scenarios.app.settings import ALL, MAX_LISTED, MENU, SKEWS, Settings

PLAIN = {"dense": True, "hide_details": True, "outlined": True}


def choice(label: str, value: Any, items: list[Any], on_value: Any, kind: str, **more: Any) -> None:
    v.Select(
        label=label, v_model=value, on_v_model=on_value, items=items, class_=kind, **PLAIN, **more
    ).key(kind)


@solara.component
def Typed(  # noqa: N802
    label: str, value: str, on_value: Callable[[str], None], kind: str, turn: int = 0
) -> None:
    """A field that reports its text on Enter or when it is left. A new `turn` restores `value`."""
    field = v.TextField(label=label, class_=kind, **PLAIN)
    v.use_event(field, "change", lambda _widget, _event, text: on_value(text or ""))

    def show() -> None:
        solara.get_widget(field).v_model = value

    # Given as a property, the value would wipe what is being typed at every frame.
    solara.use_effect(show, [value, turn])


@solara.component
def Controls(settings: Settings, on_settings: Callable[[Settings], None]) -> None:  # noqa: N802
    domain = settings.loaded()

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: on_settings(replace(settings, **{name: value}))

    def typed(label: str, name: str) -> None:
        Typed(label, getattr(settings, name), setter(name), f"half set-{name}").key(name)

    def grammar(label: str, name: str) -> None:
        value, kind = getattr(settings, name), f"set-{name}"
        if domain.size <= MAX_LISTED:
            choice(label, value, _grammars(domain), setter(name), kind)
        else:
            Typed(f"{label}: a name, bits or an id", value, setter(name), kind).key(f"{name}-text")

    def move(name: str) -> None:
        on_settings(settings.in_domain(name))

    def compare(names: list[str]) -> None:
        setter("learners")(tuple(names))

    def skew(name: str) -> None:
        on_settings(settings.with_skew(name))

    with solara.Div(classes=["controls"]):
        choice("Domain", settings.domain, MENU.domains, move, "set-domain")
        grammar("Target", "target")
        learners = list(settings.learners)
        choice("Learners", learners, MENU.learners, compare, "set-learners", multiple=True)
        if settings.has_start:
            grammar("Start", "start")
        typed("Size", "size")
        typed("Seed", "seed")
        choice("Input", settings.skew, settings.skews, skew, "half set-skew")
        typed("Noise, %", "noise")
        if number := SKEWS.get(settings.skew):
            typed(number[0], "amount")
        if settings.skew == "trigger":
            names = [each.name for each in domain.parameters]
            choice("Triggers for", settings.parameter, names, setter("parameter"), "half set-of")
        if settings.has_rate:
            typed("Learning rate", "rate")
        if settings.has_success:
            rules = list(SUCCESS_RULES)
            choice("Success", settings.success, rules, setter("success"), "half set-success")


def _grammars(domain: Domain) -> list[dict[str, str]]:
    items = [{"text": "all grammars", "value": ALL}]
    for grammar in domain.grammars.tolist():
        label = domain.label(grammar)
        text = f"{domain.bits(grammar)} {domain.name_of(grammar)}" if domain.parametric else label
        items.append({"text": text.strip(), "value": label})
    return items
