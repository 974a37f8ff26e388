"""Every setting, declared once. Runs, scenario files, sweeps and the command line derive from this.

It imports nothing heavy, since the command line reads it to answer `--help`.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "whole", "share", "truth", "text", "domain", "learners", "mix", "grammars", "input",
    "speakers", "stages", "census",
]  # fmt: skip


class Setting(NamedTuple):
    """`limits` are those of an `option`. `flag` is the command line's, where it is not the key.

    A default of None is worked out later, and `help` says how.
    """

    kind: Kind
    default: Any
    help: str
    limits: Mapping[str, Any] = {}
    flag: str = ""


ENGINES = ("auto", "mesa", "compiled", "exact")
POSITIVE: dict[str, Any] = {"at_least": 1}
SHARE: dict[str, Any] = {"at_least": 0, "at_most": 1}

SETTINGS = {
    "title": Setting("text", "", "For the table and the plots."),
    "domain": Setting("domain", "sn16", "A name or a file."),
    "learners": Setting(
        "learners", [], "Such as tla, vl:rate=0.5 or my.py:MyLearner.", flag="--learner"
    ),
    "mix": Setting("mix", {}, "A group of one mixed population."),
    "target": Setting("grammars", None, "Bits (0100), an id (id4) or a name. By default, all."),
    "start": Setting("grammars", None, "The start grammar, written likewise. By default, all."),
    "size": Setting("whole", 25_600, "The whole population.", POSITIVE),
    "input": Setting(
        "input", "uniform", "Such as length:base=0.5, or a sentence,weight file. Several multiply."
    ),
    "noise": Setting("share", 0.0, "Sentences from outside the target's language.", SHARE),
    "speakers": Setting("speakers", {}, "Another grammar in the input.", flag="--speaker"),
    "stages": Setting("stages", [], "Changes to the input, the noise and the speakers with age."),
    "max_inputs": Setting(
        "whole", None, "The input cap: 100,000, or 1,000 where the target can be lost.", POSITIVE
    ),
    "success": Setting("text", None, "language (the default), target or superset."),
    "among": Setting(
        "text",
        None,
        "Score among all, or the untrapped: the default but for noise, speakers or stages.",
        {"choices": ("all", "untrapped")},
    ),
    "compare": Setting("truth", False, "Give each row's differences from the first."),
    "compare_learners": Setting(
        "truth", False, "In a sweep, give them from the first learner at each point."
    ),
    "per_parameter": Setting("truth", False, "Keep a curve for each parameter, for --out."),
    "engine": Setting("text", "auto", "auto, mesa, compiled or exact.", {"choices": ENGINES}),
    "seed": Setting("whole", None, "Without one, one is drawn and shown.", {"at_least": 0}),
    "first": Setting("census", None, "Generation 0's grammar, or one of several with its share."),
    "generations": Setting("whole", 30, "How many generations.", POSITIVE | {"at_most": 100_000}),
    "sentences": Setting("whole", 128, "What each child hears.", POSITIVE),
    "graph": Setting("text", None, "Hear only neighbours: ring, grid, ... (see `list`)."),
}

OF_GENERATIONS = ("first", "generations", "sentences", "graph")
"""A scenario has these in its table `evolve`."""
OF_A_STAGE = ("input", "noise", "speakers")
OF_A_TABLE = ("title", "compare", "compare_learners")
OF_A_RUN = tuple(
    key
    for key in SETTINGS
    if key not in ("learners", "mix", "engine", *OF_A_TABLE, *OF_GENERATIONS)
)
OF_A_LINEAGE = ("domain", "start", "size", "input", "seed", *OF_GENERATIONS)


def checked(key: str, value: Any, name: str = "", **limits: Any) -> Any:
    """A number, a truth or a choice as a valid value of a setting. Other kinds are passed on."""
    from domain.inputs.errors import concerning
    from domain.inputs.options import Option

    setting = SETTINGS[key]
    example = {"whole": 0, "share": 0.0, "truth": False}.get(setting.kind, "")
    with concerning(key):
        option = Option(example, **{**setting.limits, **limits})
        return setting.default if value is None else option.check(name or key, value)
