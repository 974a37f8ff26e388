"""The speakers' half of the compiled loop. It makes the same draws as the Mesa speakers."""

from typing import Any

from population.engines.kernels.columns import beside, scratch
from population.learners import state
from population.randomness import draw, following, high
from population.speech.sampling import item_at, slot_of

FEW_VOICES = 32


class Listener:
    """One lane of a block. `speak` leaves a `sentence` in each of the first `running` lanes."""

    voices: int
    voice_cuts: Any
    first_slot: Any
    slot_count: Any
    cut: Any
    items: Any

    target_number = state(0)
    age = state(0)
    sentence_stream = state(0)
    speaker_stream = state(0)
    slots_from = state(0)
    slots = state(0)
    second_slots_from = state(0)
    second_slots = state(0)
    sentence = scratch()
    bits = scratch()

    def meet_speakers(self) -> None:
        if self.voices == 2:
            self.turn_to(1)
            self.second_slots_from, self.second_slots = self.slots_from, self.slots
        self.turn_to(0)

    def turn_to(self, voice: int) -> None:
        self.slots_from = self.first_slot[self.target_number * self.voices + voice]
        self.slots = self.slot_count[self.target_number * self.voices + voice]

    def speak(self, running: int) -> None:
        if self.voices == 2:  # As under noise. Each lane has both at hand, and looks nothing up.
            cut = self.voice_cuts[0]
            for place in range(running):
                lane = beside(self, place)
                second = lane.speaker_lot() >= cut
                lane.draw_slot(
                    lane.slots_from ^ second * (lane.slots_from ^ lane.second_slots_from),
                    lane.slots ^ second * (lane.slots ^ lane.second_slots),
                )
        else:
            if self.voices > 2:
                self.pick_speakers(running)
            for place in range(running):
                lane = beside(self, place)
                lane.draw_slot(lane.slots_from, lane.slots)
        for place in range(running):
            lane = beside(self, place)
            lane.sentence = item_at(lane.sentence, lane.bits, self.cut, self.items)

    def draw_slot(self, first: int, count: int) -> None:
        self.bits = draw(following(self.sentence_stream, self.age))
        self.sentence = slot_of(self.bits, first, count & 0xFFFFFFFF)

    def speaker_lot(self) -> int:
        return high(draw(following(self.speaker_stream, self.age)))

    def pick_speakers(self, running: int) -> None:
        for place in range(running):
            lane = beside(self, place)
            lane.bits = lane.speaker_lot()
            lane.sentence = 0
        if self.voices > FEW_VOICES:
            for place in range(running):
                lane = beside(self, place)
                lane.sentence = lane.voice_by_halving()
        for voice in range(self.voices - 1 if self.voices <= FEW_VOICES else 0):
            cut = self.voice_cuts[voice]
            for place in range(running):
                lane = beside(self, place)
                lane.sentence += lane.bits >= cut
        for place in range(running):
            lane = beside(self, place)
            lane.turn_to(lane.sentence)

    def voice_by_halving(self) -> int:
        first, count = 0, self.voices
        while count > 1:
            half = count >> 1
            first += half * (self.bits >= self.voice_cuts[first + half - 1])
            count -= half
        return first
