"""CHAT, the format of CHILDES. The words come from the main tier, whatever `%mor` says."""

import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from domain.corpus.core import Account
from domain.corpus.formats import Tags, library
from domain.corpus.words import GAP_MARK
from domain.inputs.errors import InputError, unknown

CHILDREN = {"target_child", "child", "sibling", "brother", "sister", "playmate", "boy", "girl"}
OTHERS = {"teenager", "student", "playrole", "toy", "media", "text", "environment", "lena"}
UNKNOWN = {"unidentified", "uncertain", "undeclared"}
USUAL_ROLES = {"MOT": "Mother", "FAT": "Father", "CHI": "Target_Child"}
"""For speakers whom the header does not declare."""
VERB_TAGS = {"v", "verb", "aux", "cop", "mod"}
BATCH = 5_000

_MAIN_TIER = re.compile(r"\*([^\s:]+)\s*:\s*(.*)", re.DOTALL)
_BULLET = re.compile("\x15[^\x15]*\x15")
_BARE = re.compile(r"[\w ,'.?!-]*")
_UNINTELLIGIBLE = re.compile(r"(?<![\w&=])(?:xxx?|yyy?|www)(?!\w)", re.IGNORECASE)
_STAND_IN = "unintelligiblespeech"
"""pylangacq drops `xxx`, which would make neighbours of the words around it."""
_INSIDE_WORDS = re.compile(r"↫[^↫]*↫|\$[\w:]+|[:^/↑↓≠⁑∙⌈⌉⌊⌋⁇\x01\x02]")
"""Stutters, word classes, and marks of length, pause, pitch and overlap, which pylangacq leaves."""


def _has_codes(text: str) -> bool:
    """Whether a main tier may hold more than words. `0` marks a word that was not said."""
    folded = text.lower()
    return (
        not _BARE.fullmatch(text)
        or "0" in text
        or "xx" in folded
        or "yy" in folded
        or "www" in folded
    )


class SpeakerChoice:
    """Whose speech is read: those with the given codes or roles, `all`, or else the caretakers."""

    def __init__(self, wanted: str | Iterable[str] | None) -> None:
        names = re.findall(r"[^\s,*]+", wanted) if isinstance(wanted, str) else wanted or ()
        self.wanted = {name.casefold(): name for name in names}
        self._met: set[str] = set()

    def include(self, code: str, role: str) -> bool:
        self._met |= {code, role}
        if self.wanted:
            return not self.wanted.keys().isdisjoint({"all", code.casefold(), role.casefold()})
        return role.casefold() not in CHILDREN | OTHERS | UNKNOWN

    def check_all_met(self) -> None:
        met = {name.casefold() for name in self._met} | {"all"}
        for folded, name in self.wanted.items():
            if not self._met and folded != "all":
                raise InputError("Speakers can be chosen only in CHAT transcripts.")
            if folded not in met:
                raise unknown("speaker or role", name, sorted(self._met))


class ChatReader:
    """Reads one file. `tags`, if given, is filled from the `%mor` tiers that fit their words."""

    def __init__(
        self, name: str, speakers: SpeakerChoice, account: Account, tags: Tags | None
    ) -> None:
        self.name, self.speakers, self.account, self.tags = name, speakers, account, tags
        self._chat = library("pylangacq", name).CHAT

    def utterances(self, lines: Iterable[str]) -> Iterator[str]:
        roles: dict[str, str] = {}
        included: dict[str, bool] = {}
        batch: list[str] = []
        tagged: list[str] = []
        kept = False
        for number, tier in self._tiers(lines):
            if tier.startswith("*"):
                if not (main := _MAIN_TIER.match(tier)):
                    raise InputError(
                        f"{self.name}, line {number}: an utterance begins with its speaker and a "
                        "colon, as in *MOT:"
                    )
                code, text = main.groups()
                role = roles.get(code) or USUAL_ROLES.get(code, "undeclared")
                if code not in included:
                    included[code] = self.speakers.include(code, role)
                if kept := included[code]:
                    if len(batch) == BATCH:
                        yield from self._cleaned(batch, tagged)
                        batch, tagged = [], []
                    batch.append(_BULLET.sub("", text) if "\x15" in text else text)
                else:
                    self.account.utterances_left_out[f"speaker is {role}"] += 1
            elif kept and self.tags is not None and tier.startswith("%mor:"):
                tagged.append(f"*SPE:\t{batch[-1]}\n%mor:\t{tier[5:].strip()}")
            elif tier[:14].lower() == "@participants:":
                people = self._parsed([f"@Participants:\t{tier[14:].strip()}"]).participants()
                roles, included = {each.code: each.role for each in people}, {}
        yield from self._cleaned(batch, tagged)

    def _tiers(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Each tier with its continuation lines, and the number of its first line."""
        first, parts = 0, list[str]()
        for number, line in enumerate(lines, 1):
            text = line.strip()
            if line.startswith(("*", "%", "@")) or (text[:1] == "*" and _MAIN_TIER.match(text)):
                if parts:
                    yield first, " ".join(parts)
                first, parts = number, [text]
            elif text and not parts:
                raise InputError(
                    f"{self.name}, line {number} is not CHAT, whose lines begin with @, * or %."
                )
            elif text:
                parts.append(text)
        if parts:
            yield first, " ".join(parts)

    def _parsed(self, tiers: list[str], tagged: bool = False) -> Any:
        off = {} if tagged else {"mor_tier": None, "gra_tier": None}
        return self._chat.from_strs(["\n".join(tiers)], parallel=False, strict=False, **off)

    def _cleaned(self, batch: list[str], tagged: list[str]) -> list[str]:
        if self.tags is not None and tagged:
            self._tally(tagged, self.tags)
        # Most utterances are bare words, which it would triple the time to parse.
        coded = [n for n, text in enumerate(batch) if _has_codes(text)]
        marked = [f"*SPE:\t{_UNINTELLIGIBLE.sub(_STAND_IN, batch[n])}" for n in coded]
        utterances = self._parsed(marked).words(by_utterance=True) if coded else []
        if len(utterances) != len(coded):
            raise InputError(f"{self.name}: pylangacq could not read some of its utterances.")
        for n, words in zip(coded, utterances, strict=True):
            batch[n] = _INSIDE_WORDS.sub("", " ".join(words)).replace(_STAND_IN, GAP_MARK)
        return batch

    def _tally(self, tagged: list[str], tags: Tags) -> None:
        with warnings.catch_warnings(action="ignore"):
            utterances = self._parsed(tagged, tagged=True).tokens(by_utterance=True)
        for tokens in utterances:
            self.account.notes["utterances whose %mor tier does not fit: tags unused"] += not tokens
            for token in tokens:
                if token.pos:
                    tag = token.pos.rpartition("#")[2].partition(":")[0].lower()
                    tags[_INSIDE_WORDS.sub("", token.word), tag in VERB_TAGS] += 1
