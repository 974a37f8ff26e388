"""The speakers' half of the compiled loop. It makes the same draws as the Mesa speakers."""

from typing import TYPE_CHECKING, Any

from population.engines.blocks import beside, scratch
from population.engines.judging import Judged
from population.learners import state
from population.randomness import draw, following, high
from population.speech.sampling import item_at, slot_of

FEW_VOICES = 32

if TYPE_CHECKING:
    Mixin = Judged
else:
    Mixin = object


class Speaking(Mixin):
    """`_speak` leaves a sentence in `_sentence` for each of a block's first `running` learners."""

    _voices: int
    _voice_cuts: Any
    _first_slot: Any
    _slot_count: Any
    _cut: Any
    _items: Any

    _audience = state(0)
    _age = state(0)
    _sentences = state(0)
    _speakers = state(0)
    _slots_from = state(0)
    _slots = state(0)
    _second_slots_from = state(0)
    _second_slots = state(0)
    _sentence = scratch()
    _bits = scratch()

    def _meet_speakers(self) -> None:
        if self._voices == 2:
            self._turn_to(1)
            self._second_slots_from, self._second_slots = self._slots_from, self._slots
        self._turn_to(0)

    def _turn_to(self, voice: int) -> None:
        self._slots_from = self._first_slot[self._audience * self._voices + voice]
        self._slots = self._slot_count[self._audience * self._voices + voice]

    def _speak(self, running: int) -> None:
        if self._voices == 2:  # As under noise. Each lane has both at hand, and looks nothing up.
            cut = self._voice_cuts[0]
            for lane in range(running):
                child = beside(self, lane)
                second = child._speaker_lot() >= cut
                child._draw_slot(
                    child._slots_from ^ second * (child._slots_from ^ child._second_slots_from),
                    child._slots ^ second * (child._slots ^ child._second_slots),
                )
        else:
            if self._voices > 2:
                self._pick_speakers(running)
            for lane in range(running):
                child = beside(self, lane)
                child._draw_slot(child._slots_from, child._slots)
        for lane in range(running):
            child = beside(self, lane)
            child._sentence = item_at(child._sentence, child._bits, self._cut, self._items)

    def _draw_slot(self, first: int, count: int) -> None:
        self._bits = draw(following(self._sentences, self._age))
        self._sentence = slot_of(self._bits, first, count & 0xFFFFFFFF)

    def _speaker_lot(self) -> int:
        return high(draw(following(self._speakers, self._age)))

    def _pick_speakers(self, running: int) -> None:
        for lane in range(running):
            child = beside(self, lane)
            child._bits = child._speaker_lot()
            child._sentence = 0
        if self._voices > FEW_VOICES:
            for lane in range(running):
                child = beside(self, lane)
                child._sentence = child._voice_by_halving()
        for voice in range(self._voices - 1 if self._voices <= FEW_VOICES else 0):
            cut = self._voice_cuts[voice]
            for lane in range(running):
                child = beside(self, lane)
                child._sentence += child._bits >= cut
        for lane in range(running):
            child = beside(self, lane)
            child._turn_to(child._sentence)

    def _voice_by_halving(self) -> int:
        first, count = 0, self._voices
        while count > 1:
            half = count >> 1
            first += half * (self._bits >= self._voice_cuts[first + half - 1])
            count -= half
        return first
