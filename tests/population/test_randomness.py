import numpy as np

from population import randomness


def test_the_generator_is_splitmix64():
    first = [randomness.draw(randomness.following(1234567, step)) for step in (1, 2, 3)]
    assert first == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_streams_of_neighbouring_seeds_and_learners_are_unrelated():
    keys = [(seed, n, kind) for seed in range(20) for n in range(100) for kind in range(3)]
    values = np.array([randomness.uniform(randomness.draw(randomness.stream(*k))) for k in keys])
    assert len(set(values)) == len(values)
    for lag in (1, 3, 300):
        assert abs(np.corrcoef(values[lag:], values[:-lag])[0, 1]) < 0.05
