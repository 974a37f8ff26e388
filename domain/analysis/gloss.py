"""English words for the domains' sentence patterns, in the pattern's own order."""

import re

from domain.words import illocution_and_words

WORDS = {
    "S": "the child",
    "Aux": "has",
    "O": "the ball",
    "O1": "the ball",
    "O2": "to the dog",
    "O3": "the garden",
    "P": "in",
    "Adv": "often",
    "X": "then",
    "Not": "not",
    "Never": "never",
    "ka": "ka",
}
QUESTION_WORDS = {"S": "who", "O1": "what", "O2": "to whom", "O3": "which garden", "Adv": "when"}
VERBS = ("V", "Verb")
# By the number of objects: the finite form, the participle and the imperative.
VERB_FORMS = (
    ("sleeps", "slept", "sleep"),
    ("throws", "thrown", "throw"),
    ("gives", "given", "give"),
)
PUNCTUATION = {"DEC": "", "Q": "?", "IMP": "!"}


def gloss(sentence: str) -> str:
    """`Adv S Aux V O1 O2` as `often the child has given the ball to the dog`.

    A word that has no gloss stays as it is, and a sentence without any known word has no gloss.
    CoLAG's particles stay Japanese: `ka` asks a question, and `-wa` marks a topic.
    """
    illocution, words = illocution_and_words(sentence)
    bare = [re.sub(r"\[\+W[HA]\]", "", word) for word in words]
    if not any(word in WORDS or word in VERBS for word in bare):
        return ""
    objects = 2 if "O2" in bare else 1 if "O1" in bare or "O" in bare else 0
    verb = VERB_FORMS[objects][2 if illocution == "IMP" else 1 if "Aux" in bare else 0]
    plain = WORDS | dict.fromkeys(VERBS, verb)

    def english(word: str, stem: str) -> str:
        known = QUESTION_WORDS if "[+WH]" in word else plain
        return known[stem] + "-wa" * ("[+WA]" in word) if stem in known else word

    return " ".join(map(english, words, bare)) + PUNCTUATION[illocution]
