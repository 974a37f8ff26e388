"""Random draws that are a function of (seed, learner, stream, counter) and of nothing else.

The generator is SplitMix64 (Steele, Lea & Flood 2014). A stream is a position in its one long
sequence. Rules see only signed integers, on which Python and Numba agree.
"""

LEARNER_STREAM, SENTENCE_STREAM, SPEAKER_STREAM = range(3)
"""Each learner has three streams: its own choices, what is said to it, and who says it."""

GOLDEN = 0x9E3779B97F4A7C15
MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
_FIRST, _SECOND = MIXERS
_WORD = (1 << 64) - 1
_MANTISSA = (1 << 53) - 1


def following(position: int, steps: int) -> int:
    """The position so many draws later. The compiled engine has a twin of this function."""
    return (position + steps * GOLDEN) & _WORD


def draw(position: int) -> int:
    """The 64 random bits at a position. The compiled engine has a twin of this function.

    The twin's result is signed, so read the bits only through the functions below.
    """
    z = ((position ^ position >> 30) * _FIRST) & _WORD
    z = ((z ^ z >> 27) * _SECOND) & _WORD
    return z ^ z >> 31


def high(bits: int) -> int:
    """The upper half of a draw: a whole number below 2**32."""
    return bits >> 32 & 0xFFFFFFFF


def low(bits: int) -> int:
    """The lower half of a draw: a whole number below 2**32."""
    return bits & 0xFFFFFFFF


def fraction(half: int) -> float:
    """Half a draw as a number in [0, 1). The compiled engine has a twin of this function."""
    return half * 2.0**-32


def uniform(bits: int) -> float:
    """A whole draw as a number in [0, 1)."""
    return (bits >> 11 & _MANTISSA) * 2.0**-53


def below(bits: int, count: int) -> int:
    """A whole draw as one of the numbers 0 to `count - 1`."""
    if count <= 1024:  # The product fits a word, and whole numbers are ready sooner than floats.
        return (bits >> 11 & _MANTISSA) * count >> 53
    return int(uniform(bits) * count)


def stream(seed: int, learner: int, kind: int) -> int:
    """The position at which one of a learner's streams begins."""
    return draw(following(draw(following(seed, 1)), 3 * learner + kind))


def use_stream(seed: int, learner: int) -> int:
    """Where a learner draws from when it is asked for a grammar to use. Learning never does."""
    return stream(seed, -1 - learner, LEARNER_STREAM)
