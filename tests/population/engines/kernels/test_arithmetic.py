"""Generated rules give the same results, and the same errors, on `auto` as on `mesa`.

Compiling takes seconds, so each generated learner holds many small rules, chosen by an option.
"""

import math
import random
import re
from collections import Counter
from textwrap import indent

import numpy as np
import pytest

from population import simulate
from population.learners import Learner, option, per_parameter, state

RULES_EACH = 16
ATOMS = {
    "whole": ["self.n", "self.n", "sentence", "self.grammar", "k", "1", "2", "3", "7", "(-5)", "0"],
    "real": ["self.x", "self.x", "r", "self.w[1]", "0.5", "1.5", "(-0.25)", "0.1", "3.0"],
    "truth": ["self.b", "self.parses(self.grammar, sentence)", "self.coin(0.5)"],
}
EXTREMES = {
    "whole": ["2**62", "(2**53 + 1)", "(-2**63)", "63", "64", "10**9"],
    "real": ["1e308", "math.inf", "0.0", "2.0**53", "1e-320", "math.nan"],
    "truth": ["True"],
}
FORMS = {
    "whole": [
        *(f"(W {sign} W)" for sign in "+ - * * // % & | ^ >>".split()),
        *"(W << W % 70 - 1);(W ** (W % 5 - 1));(3 ** (W % 45))".split(";"),
        *"(-W);(~W);abs(W);min(W, W);max(W, W, W);int(R);round(R);math.floor(R)".split(";"),
        *"math.ceil(R);(T + W);(W if T else W);WHOLES[W % 4 - 1];self.choose(W % 5 + 1)".split(";"),
        *"self.value(W, W % 4);self.flip(W, W);self.distance(W, W);divmod(W, W)[1]".split(";"),
        *"(W and W);(W or W);self.length(sentence);self.nth_grammar(W)".split(";"),
    ],
    "real": [
        *(f"(R {sign} R)" for sign in "+ - * / // %".split()),
        *"(W / W);(W * R);(R + W);(R ** (W % 5));(R ** 2);(2 ** -(W % 9))".split(";"),
        *"abs(R);min(R, R);max(R, R)".split(";"),
        "(R ** (R % 3 - 1))",
        *(f"math.{name}(R)" for name in "exp log sqrt tanh sin log1p fabs".split()),
        *"float(W);self.w[W];self.w[W % 4];REALS[W % 3];max(self.w);(R if T else R)".split(";"),
    ],
    "truth": [
        *"(W < W);(W == W);(R <= R);(R != R);(W > R);(R == W);(not W);(not R);(T & T)".split(";"),
        *"(T or T);(W in WHOLES);math.isnan(R);self.legal(W);self.parses(W, sentence)".split(";"),
        'self.has_word(sentence, "Aux")',
    ],
}
LOOSE = ["max(0, R)", "(W if T else R)", "min(W, R)"]
"""Where Python may hold a whole number in the place of a fraction."""
STATEMENTS = [
    "self.n = W",
    "self.n += W",
    "self.x = R",
    "self.x = R",
    "self.b = T",
    "self.w[W % 4] = R",
    "k = W",
    "r = R",
    "if T:\n    self.n = W\nelse:\n    self.x *= R",
    "for k in range(W % 4):\n    self.n = W",
    "for k in range(W % 9, W % 5, -2):\n    r += R",
    "while k < 3 and k > -9:\n    k += 1\n    r = R",
]
SHOWING = """\
self.grammar = (self.n + self.b + int(self.x % 1 * 2**48) + int(r % 1 * 2**48)) % 16
if abs(self.n) > 2**62 or abs(self.x) > 1e99 or abs(self.w[1]) > 1e99:
    self.n, self.x, self.w[1] = 5, 0.7, 0.2"""
"""Shows the state, to its last bits, in the grammar. Python's numbers must not grow for ever."""


def filled(form, rng, loose, depth):
    def expression(kind):
        if depth == 0 or rng.random() < 0.25:
            atom = rng.choice((EXTREMES if rng.random() < 0.04 else ATOMS)[kind])
            # Python would work out an expression of bare numbers before any engine saw it.
            return f"same({atom})" if atom[0] in "(0123456789" else atom
        forms = FORMS[kind] + LOOSE * 2 * (loose and kind == "real")
        return filled(rng.choice(forms), rng, loose, depth - 1)

    kinds = {"W": "whole", "R": "real", "T": "truth"}
    return re.sub(r"\b[WRT]\b", lambda letter: expression(kinds[letter[0]]), form)


def generated(seed):
    """A learner, and the text of each of its rules. Odd seeds mix whole numbers and fractions."""
    rng, loose = random.Random(seed), seed % 2
    statements = STATEMENTS + ["self.x = W", "self.x = self.x * self.x + W"] * loose
    rules = [
        "\n".join(["k, r = 1, 0.75", *(filled(each, rng, loose, 2) for each in chosen), SHOWING])
        for chosen in (rng.choices(statements, k=3) for _ in range(RULES_EACH))
    ]
    scope = {
        "math": math,
        "same": lambda number: number,
        "WHOLES": (3, -1, 12, 0),
        "REALS": [0.3, -2.5, 1e9],
    }
    scope |= {"REALS": np.array(scope["REALS"])} if seed % 3 == 2 else {}
    for number, rule in enumerate(rules):
        exec(f"def rule{number}(self, sentence):\n{indent(rule, '  ')}", scope)
    choice = (f"  if self.rule == {n}: rule{n}(self, sentence)\n" for n in range(RULES_EACH))
    exec(f"def listen(self, sentence):\n{''.join(choice)}", scope)
    body = {"rule": option(0), "n": state(2), "x": state(0.3), "b": state(False)}
    body |= {"w": per_parameter(0.4), "listen": scope["listen"]}
    return type("Generated", (Learner,), body), rules


def outcome(learner, engine, noise):
    try:
        result = simulate(
            learner, engine=engine, size=12, seed=1, max_inputs=8, noise=noise, jobs=1
        )
    except Exception as error:
        return f"{type(error).__name__}: {error}", "error"
    return result.learners.to_csv() + result.curve.to_csv(), result.about.engine


def agreements(seed):
    """How each of a seed's rules ended on `auto`, once that is seen to be Mesa's ending."""
    kind, rules = generated(seed)
    for number, rule in enumerate(rules):
        noise = 0.1 * (number % 3 > 0)
        ours, ending = outcome(kind(rule=number), "auto", noise)
        assert ours == outcome(kind(rule=number), "mesa", noise)[0], rule
        yield ending


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(3))
def test_auto_gives_mesas_result_or_mesas_error(seed):
    endings = Counter(agreements(seed))
    assert endings["compiled"] >= 4
    assert endings["error"] >= 1
