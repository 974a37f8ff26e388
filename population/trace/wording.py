"""Words for a recorded call, or a change of state. No rule is known here, only its verbs."""

import inspect
from collections import Counter
from collections.abc import Iterator
from typing import Any

from domain import InputError, Parse
from domain.parameters import values_of
from population.learners import STL, UNSET
from population.learners.binding import CHANCE, Rule
from population.learners.primitives import Treelets, parameters_of
from population.learners.psm import PSM
from population.learners.serial import GIVE_UP
from population.trace.recording import Call, every_call

MAX_EVENTS = 10
"""A rule that does more with one sentence has its most frequent calls counted, not listed."""
MAX_ITEMS = 16
MAX_PARSES = 6
PARAMETER_SETS = {"adopted": STL, "fixed": PSM, "seen_0": PSM, "seen_1": PSM}
"""State that has one bit for each parameter, and the learners in which it does."""

Event = tuple[Call, str]


class Wording:
    """The words for one kind of learner in one domain.

    A method `_say_NAME` words the calls of the learner's method NAME, and those that it makes. Any
    other method that returns nothing is an action, and is told by its own docstring.
    """

    def __init__(self, rule: Rule) -> None:
        self.rule, self.learner, self.domain = rule, rule.learner, rule.domain
        self.grammar = rule.domain.full_name
        self._parameter_sets = {
            n for n, kind in PARAMETER_SETS.items() if isinstance(self.learner, kind)
        }

    # What a learner holds

    def value(self, parameter: int, value: int | None) -> str:
        """A value's name, with its parameter's where it would not be clear alone."""
        name, values = (
            self.domain.parameters[parameter].name,
            self.domain.parameters[parameter].values,
        )
        if value is None:
            return f"{name} unset"
        shared = sum(values[value] in each.values for each in self.domain.parameters) > 1
        return f"{name}={values[value]}" if shared or values[value].isdigit() else values[value]

    def treelets(self, used: int, values: int) -> str:
        count = len(self.domain.parameters)
        pairs = zip(values_of(used, count), values_of(values, count), strict=True)
        return ", ".join(self.value(p, value) for p, (on, value) in enumerate(pairs) if on)

    def _named(self, treelets: Treelets) -> str:
        values = (self.treelets(used, used * value) for value, used in enumerate(treelets))
        both = treelets[0] & treelets[1]
        return ", ".join(values) if both else self.treelets(parameters_of(treelets), treelets[1])

    def changes(self, before: Any, after: Any) -> list[str]:
        """How a child differs from what it was: its grammar first, then the rest of its state."""
        found = []
        if (old := self.rule.holding(before)) != (new := self.rule.holding(after)):
            pairs = zip(self.rule.values_held(before), self.rule.values_held(after), strict=True)
            moved = [self.value(p, now) for p, (was, now) in enumerate(pairs) if was != now]
            found.append(f"{old} → {new}" + f": now {', '.join(moved)}" * self.domain.parametric)
        told = {"grammar"} if found else set()
        if found and not self.learner.has_start:
            # These only say which parameters are set, and that has just been told.
            told |= {"adopted", "fixed"} & self._parameter_sets
        for name, now in vars(after).items():
            was = vars(before).get(name)
            if name != CHANCE and name not in told and repr(was) != repr(now):
                found.append(f"{name.replace('_', ' ').strip()}: {self._change(name, was, now)}")
        return found

    def _parameters(self, bits: int) -> str:
        pairs = zip(
            self.domain.parameters, values_of(bits, len(self.domain.parameters)), strict=True
        )
        return "{" + ", ".join(parameter.name for parameter, on in pairs if on) + "}"

    def _change(self, name: str, was: Any, now: Any) -> str:
        if name == "grammar":
            return f"{self.grammar(was)} → {self.grammar(now)}"
        if name in self._parameter_sets:
            return f"{self._parameters(was)} → {self._parameters(now)}"
        if not (isinstance(was, list) and isinstance(now, list) and len(was) == len(now)):
            return f"{_number(was)} → {_number(now)}"
        moved = [place for place in range(len(now)) if repr(was[place]) != repr(now[place])]
        kind = getattr(inspect.getattr_static(type(self.learner), name, None), "length", None)
        most = MAX_ITEMS if kind == "parameters" else 3
        if len(moved) > most and all(isinstance(each, int | float) for each in now):
            moved.sort(key=now.__getitem__, reverse=True)

        def item(place: int) -> str:
            if kind == "grammars":
                return self.grammar(int(self.domain.grammars[place]))
            return self.domain.parameters[place].name if kind == "parameters" else f"[{place}]"

        text = ", ".join(f"{item(i)} {_number(was[i])} → {_number(now[i])}" for i in moved[:most])
        return text + f" and {len(moved) - most:,} more" * (len(moved) > most)

    # What a learner does

    def events(self, calls: list[Call]) -> list[str]:
        """What the rule did, in order."""
        events = list(self._events(calls))
        counts = Counter(call.name for call, _ in events)
        many = {name for name, n in counts.items() if n > 3} if len(events) > MAX_EVENTS else set()
        told: list[str] = []
        for call, text in events:
            if call.name not in many:
                # A rule that is built on another may check the same parse twice running.
                told += [] if call.name == "parses" and told[-1:] == [text] else [text]
            elif count := counts.pop(call.name, 0):
                results = [each.result for each, _ in events if each.name == call.name]
                told.append(_counted(call.name, count, results))
        return told

    def _events(self, calls: list[Call]) -> Iterator[Event]:
        for call in calls:
            if say := getattr(self, f"_say_{call.name}", None):
                try:
                    text = say(call, *call.arguments)
                except (TypeError, IndexError, InputError):
                    # A user's own method that only shares its name with one of ours.
                    text = None
                if text is not None:
                    yield from [(call, text)] if text else []
                    continue
            method = getattr(type(self.learner), call.name, None)
            if call.result is None and (purpose := first_line(method)):
                yield call, f"{call.name.replace('_', ' ')}: {purpose[0].lower()}{purpose[1:-1]}"
            yield from self._events(call.calls)

    def _say_parses(self, call: Call, grammar: int, sentence: int) -> str:
        if call.result:
            return f"{self.grammar(grammar)} parses it"
        return f"{self.grammar(grammar)} cannot parse it{self._obstacle(grammar, sentence)}"

    def _obstacle(self, grammar: int, sentence: int) -> str:
        if not self.domain.parametric or grammar == UNSET:
            return ""
        if grammar >> len(self.domain.parameters) or (
            self.domain.tabulated and not self.domain.legal[grammar]
        ):
            return ", being illegal"
        lacking = {
            Parse(wrong := (grammar ^ values) & used, values & wrong)
            for used, values in self.domain.parses_of(sentence)
        }
        fewest = min(each.used.bit_count() for each in lacking)
        nearest = sorted(each for each in lacking if each.used.bit_count() == fewest)
        ways = ", or ".join(self.treelets(*each).replace(", ", " and ") for each in nearest[:3])
        return f" (the nearest parse needs {ways})"

    def _say_legal(self, call: Call, grammar: int) -> str:
        return "" if call.result else f"{self.grammar(grammar)} is not a legal grammar"

    def _say_choose(self, call: Call, count: int) -> str:
        return f"draws lots: number {call.result + 1} of {count}" if count > 1 else ""

    def _say_coin(self, call: Call, probability: float) -> str:
        if not 0 < probability < 1:
            return ""
        outcome = "yes" if call.result else "no"
        return f"tosses a coin whose chance of yes is {probability:.3g}: {outcome}"

    def _say_sample(self, call: Call, weights: list[float]) -> str:
        return f"samples {self.grammar(call.result)} by the weights"

    def _say_random_parameter(self, call: Call) -> str:
        return f"picks a parameter at random: {self.domain.parameters[call.result].name}"

    def _say_random_grammar(self, call: Call) -> str:
        return f"picks a grammar at random: {self.grammar(call.result)}"

    def _say_other_grammar(self, call: Call, grammar: int) -> str:
        return f"picks another grammar at random: {self.grammar(call.result)}"

    def _say_licensing_grammar(self, call: Call, sentence: int) -> str:
        count = len(self.domain.licensing(sentence))
        return f"of the grammars that parse it, {count:,} in all, picks {self.grammar(call.result)}"

    def _say_draw_by_weight(self, call: Call) -> str:
        return f"samples {self.grammar(int(self.domain.grammars[call.result]))} by the weights"

    def _say_most_probable(self, call: Call) -> str:
        tie = ", by lot among equals" * self._by_chance(call)
        return f"takes {self.grammar(call.result)} as the most probable{tie}"

    def _say_evidence(self, call: Call, sentence: int, given: Treelets) -> str:
        return f"it is evidence for {found}" if (found := self._named(call.result)) else ""

    def _say_by_recurrence(self, call: Call, parameter: int) -> str:
        return "" if call.result == UNSET else self._won(call, parameter, "its evidence recurs")

    def _say_by_absence(self, call: Call, parameter: int, tested_with: Treelets) -> str:
        if call.result == UNSET:
            return f"the test of {self.domain.parameters[parameter].name} has no winner"
        return self._won(call, parameter, "no evidence against it recurs")

    def _won(self, call: Call, parameter: int, reason: str) -> str:
        name = self.domain.parameters[parameter].name
        return f"the test of {name} goes to {self.value(parameter, call.result)}: {reason}"

    def _say_settle(self, call: Call, parameter: int, value: int) -> str:
        return ""

    def _say_reward(self, call: Call, grammar: int) -> str:
        return f"rewards {self.grammar(grammar)}: the weights move toward it"

    def _say_reward_or_punish(self, call: Call, grammar: int, parsed: bool) -> str | None:
        rewarded = [each.arguments[0] for each in call.calls if each.name == "reward"]
        if len(rewarded) == 1 and rewarded[0] != grammar:
            toward = self.grammar(rewarded[0])
            return f"punishes {self.grammar(grammar)}: the weights move toward {toward}"
        return self._say_reward(call, grammar) if rewarded == [grammar] else None

    def _say_has_treelets_for(self, call: Call, sentence: int) -> str:
        if call.result:
            return "its treelets parse it"
        parses = [self.treelets(*each) or "nothing" for each in self.domain.parses_of(sentence)]
        if len(parses) == 1:
            return f"its treelets cannot parse it; the only parse uses {parses[0]}"
        listed = "; ".join(f"({each})" for each in parses[:MAX_PARSES]) + "; …" * (
            len(parses) > MAX_PARSES
        )
        return f"its treelets cannot parse it; there are {len(parses)} parses: {listed}"

    def _say_adopt(self, call: Call, treelets: Treelets) -> str:
        return f"adopts {self._named(treelets) or 'nothing'}"

    def _say_pick(self, call: Call, point: int) -> str:
        points = self.domain.choice_points
        ways = range(points.first[point], points.first[point] + points.alternatives[point])
        settled = self._committed(point).used
        asked = {
            (each.name, *each.arguments): each.result
            for each in every_call(call.calls)
            if each.name in ("cost", "fits_adopted")
        }

        def way(alternative: int) -> str:
            used, values = self._committed(alternative)
            text = self.treelets(used & ~settled, values) or "no treelet yet"
            if ("cost", alternative) in asked:
                text += f", at cost {asked['cost', alternative]}"
            if not asked.get(("fits_adopted", alternative), True):
                text += ", against an adopted treelet"
            return f"({text})"

        choice = f"at a choice between {' and '.join(map(way, ways))}"
        if call.result == GIVE_UP:
            return f"{choice}, gives the sentence up"
        chance = " at random" * self._by_chance(call)
        return f"{choice}, takes number {call.result - ways[0] + 1}{chance}"

    def _by_chance(self, call: Call) -> bool:
        return any(each.name in ("choose", "coin") for each, _ in self._events(call.calls))

    def _committed(self, point: int) -> Parse:
        """The treelets that every way to finish the parse from a choice point uses."""
        points = self.domain.choice_points
        below = range(points.first[point], points.end[point])
        ones = zeros = -1
        for end in [each for each in below if not points.alternatives[each]] or [point]:
            ones &= int(points.values[end])
            zeros &= int(points.used[end] & ~points.values[end])
        return Parse(ones | zeros, ones)


def first_line(documented: object) -> str:
    """The first line of a docstring of its own, with a full stop. An inherited one may not hold."""
    line = inspect.cleandoc(getattr(documented, "__doc__", None) or "").partition("\n")[0]
    return line.rstrip(".") + "." if line and documented is not None else ""


def _counted(name: str, count: int, results: list[Any]) -> str:
    if name == "parses":
        return f"tries {count:,} grammars, of which {sum(map(bool, results)):,} parse it"
    return {
        "sample": f"samples {count:,} grammars by the weights",
        "coin": f"tosses {count:,} coins",
        "choose": f"draws lots {count:,} times",
        "legal": f"meets {count:,} illegal grammars",
    }.get(name, f"{name.replace('_', ' ')}, {count:,} times")


def _number(value: Any) -> str:
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.3f}" if 0.001 <= abs(value) < 1000 else f"{value:.3g}"
    return f"{value:g}" if isinstance(value, float) else f"{value}"[:80]
