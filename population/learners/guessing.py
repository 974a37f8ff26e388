"""The two baselines of Sakas & Nishimoto (2002), which guess whole grammars."""

from population.learners.base import Learner
from population.learners.primitives import UNSET


class BlindGuess(Learner):
    """Guesses a grammar at every sentence, until an oracle stops it on the target.

    The oracle is the success rule, which the engine applies.
    """

    name = "blind-guess"
    title = "Blind guess"
    has_start = False
    needs_parameters = False

    def begin(self) -> None:
        self.grammar = UNSET

    def listen(self, sentence: int) -> None:
        self.grammar = self.random_grammar()

    @property
    def stops_on_target(self) -> bool:
        return True


class EDBG(Learner):
    """Error-driven blind guess: on a parse failure, takes any other grammar."""

    name = "edbg"
    title = "EDBG"
    needs_parameters = False

    def listen(self, sentence: int) -> None:
        if not self.parses(self.grammar, sentence):
            self.grammar = self.other_grammar(self.grammar)
