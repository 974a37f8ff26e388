"""One learner, sentence by sentence, as seen by watching its real rule run."""

from population.trace.account import Ending, Step, Trace
from population.trace.following import Follower, trace

__all__ = ["Ending", "Follower", "Step", "Trace", "trace"]
