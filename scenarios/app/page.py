"""The app's page. All state lives in hooks, so every tab has models of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import solara
from mesa.visualization.solara_viz import ModelController
from mesa.visualization.utils import update_counter

from domain import InputError
from domain.inputs.options import Option
from population.learners import label_of
from population.trace import Follower, Step
from scenarios.app import panels
from scenarios.app.classroom import PACES, RECENT, Classroom
from scenarios.app.controls import Controls, Typed, choice
from scenarios.app.form import MENU, Form

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
MAX_TYPED = 200
# Mesa's controller says that it takes plain values, but reads `.value` from each.
_FIXED = {
    "play_interval": solara.reactive(0),
    "render_interval": solara.reactive(1),
    "use_threads": solara.reactive(False),
}


@solara.component
def Page() -> None:  # noqa: N802
    form, set_form = solara.use_state(solara.use_memo(MENU.first_form, []))
    pace = solara.use_reactive(next(iter(PACES)))
    watched = solara.use_reactive(("", ""))
    opened = solara.use_memo(lambda: _opened(form), [form])
    solara.Title("triggerlab")
    solara.Style(STYLE)
    with solara.Div(classes=["triggerlab"]):
        Controls(form, set_form)
        if isinstance(opened, Classroom):
            # A new key gives new settings a new controller, which is paused and has no past.
            Session(opened, pace, watched).key(repr(form))
        else:
            solara.Div(classes=["problem"], children=[solara.Text(opened)])


def _opened(form: Form) -> Classroom | str:
    """The populations of these settings, or else why there can be none."""
    try:
        return Classroom(form.scenario())
    except InputError as error:
        return str(error)


@solara.component
def Session(first: Classroom, pace: Any, watched: Any) -> None:  # noqa: N802
    held = solara.use_reactive(first)
    room = held.value
    room.pace = pace.value
    solara.use_effect(lambda: room.close, [room])
    parameters = solara.use_memo(lambda: {"shown": first.shown}, [])
    # The download starts over whenever it is given another function.
    archive = solara.use_memo(lambda: room.archive, [room])
    with solara.Div(classes=["session"]):
        with solara.Div(classes=["transport"]):
            ModelController(held, model_parameters=parameters, **_FIXED)
            choice("Sentences a step", pace.value, list(PACES), pace.set, "set-pace")
            with solara.FileDownload(archive, "triggerlab.zip", mime_type="application/zip"):
                solara.Button("Download", color="primary", outlined=True, block=True)
        Populations(room)
        OneLearner(room, watched).key(f"learner-{id(room)}")


@solara.component
def Populations(room: Classroom) -> None:  # noqa: N802
    update_counter.get()
    results = room.results()
    with solara.Div(classes=["session"]):
        _panel("curves", panels.curves(results))
        _panel("scores", panels.scores(results))
        _panel("spread", panels.spread(room.runs[0], room.spreads()))


@solara.component
def OneLearner(room: Classroom, watched: Any) -> None:  # noqa: N802
    """The input and the trace of one learner. Typed sentences go to a newborn copy of it."""
    update_counter.get()
    said, set_said = solara.use_state(())
    slip, set_slip = solara.use_state("")
    labels = [label_of(run.groups[0].learner) for run in room.runs]
    label, number = watched.value
    population = labels.index(label) if label in labels else 0
    run = room.runs[population]
    number = number.strip() or str(room.worth_following[population])

    def say(text: str) -> None:
        try:
            if len(said) >= MAX_TYPED:
                raise InputError(f"That is {MAX_TYPED} sentences. Go back to the speaker.")
            set_said((*said, run.domain.sentence_id(text)) if text.strip() else said)
            set_slip("")
        except InputError as error:
            set_slip(str(error))

    target_number, story = 0, ""
    try:
        follower, steps = room.follow(population, Option(0).check("The number", number))
        target_number = follower.agent.target_number
        story = panels.story(*_told(follower, said) if said else (follower, steps))
    except InputError as error:
        slip = str(error)
    heard = solara.use_memo(lambda: panels.input_distribution(run, target_number), [target_number])
    with solara.Div(classes=["session"]):
        _panel("heard", heard)
        with solara.Div(classes=["panel", "story"]):
            with solara.Div(classes=["who"]):
                choice("Follow", labels[population], labels, _setter(watched, 0), "set-follow")
                Typed("Number", number, _setter(watched, 1), "set-number")
                Typed("Say a sentence", "", say, "say", turn=len(said))
            if slip:
                solara.Text(slip, classes=["slip"])
            if said:
                solara.Button("Back to the speaker", on_click=lambda: set_said(()), small=True)
            solara.HTML(unsafe_innerHTML=story, classes=["told"])


def _told(original: Follower, said: tuple[int, ...]) -> tuple[Follower, list[Step]]:
    child = Follower(original.run, original.number, typed=True)
    records = [(child.hear(each), child.agent.inputs) for each in said if child.listening]
    return child, [child.step(*each) for each in records[-RECENT:]]


def _setter(pair: Any, place: int) -> Callable[[str], None]:
    return lambda text: pair.set((pair.value[0], text) if place else (text, pair.value[1]))


def _panel(kind: str, html: str) -> None:
    solara.HTML(unsafe_innerHTML=html, classes=["panel", kind])
