"""The controls of the app's sidebar. One that would do nothing is not shown."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import solara
from reacton import ipyvuetify as v

from domain import Domain
from population.success import SUCCESS_RULES
from scenarios.app.form import ALL, MAX_LISTED, MENU, SKEWS, Form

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
def Controls(form: Form, on_form: Callable[[Form], None]) -> None:  # noqa: N802
    domain = form.loaded()

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: on_form(replace(form, **{name: value}))

    def typed(label: str, name: str) -> None:
        Typed(label, getattr(form, name), setter(name), f"half set-{name}").key(name)

    def grammar(label: str, name: str) -> None:
        value, kind = getattr(form, name), f"set-{name}"
        if domain.size <= MAX_LISTED:
            choice(label, value, _grammars(domain), setter(name), kind)
        else:
            Typed(f"{label}: a name, bits or an id", value, setter(name), kind).key(f"{name}-text")

    def move(name: str) -> None:
        on_form(form.in_domain(name))

    def compare(names: list[str]) -> None:
        setter("learners")(tuple(names))

    def skew(name: str) -> None:
        on_form(form.with_skew(name))

    with solara.Div(classes=["controls"]):
        choice("Domain", form.domain, MENU.domains, move, "set-domain")
        grammar("Target", "target")
        learners = list(form.learners)
        choice("Learners", learners, MENU.learners, compare, "set-learners", multiple=True)
        if form.has_start:
            grammar("Start", "start")
        typed("Size", "size")
        typed("Seed", "seed")
        choice("Input", form.skew, form.skews, skew, "half set-skew")
        typed("Noise, %", "noise")
        if number := SKEWS.get(form.skew):
            typed(number[0], "amount")
        if form.skew == "trigger":
            names = [each.name for each in domain.parameters]
            choice("Triggers for", form.parameter, names, setter("parameter"), "half set-of")
        if form.has_rate:
            typed("Learning rate", "rate")
        if form.has_success:
            rules = list(SUCCESS_RULES)
            choice("Success", form.success, rules, setter("success"), "set-success")
        if form.has_among:
            choice("Score among", form.among, ["untrapped", "all"], setter("among"), "set-among")


def _grammars(domain: Domain) -> list[dict[str, str]]:
    items = [{"text": "all grammars", "value": ALL}]
    for grammar in domain.grammars.tolist():
        label = domain.label(grammar)
        text = f"{domain.bits(grammar)} {domain.name_of(grammar)}" if domain.parametric else label
        items.append({"text": text.strip(), "value": label})
    return items
