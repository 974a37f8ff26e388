"""The few words that the learner is given, built in for some languages.

The lists are model-written. They hold words and nothing else: no test knows its language.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from domain.corpus.core import Corpus
from domain.corpus.words import GAP_MARK, words_of
from domain.inputs.errors import InputError, unknown

MAX_WORDS = 100_000
Words = str | Iterable[str]
"""Words in a list, or in one text with commas or spaces between them."""


class Lexicon(NamedTuple):
    """Five frequent finite verbs, and the first- and second-person pronouns, "I" first."""

    name: str
    codes: str
    verbs: str
    subjects: str
    other_pronouns: str = ""

    @property
    def pronouns(self) -> list[str]:
        """All of them, as the paper lists them. An elided `j'` goes with only a few verbs."""
        return [w for w in f"{self.subjects} {self.other_pronouns}".split() if not w.endswith("'")]


LEXICONS = (
    Lexicon("Afrikaans", "af afr", "is het kan sal wil", "ek ons jy", "my jou"),
    Lexicon("Czech", "cs ces cze", "je má jsem byl mám", "já my ty vy", "mě mi tě ti mně tebe"),
    Lexicon("Danish", "da dan", "er har kan vil var", "jeg vi du", "mig dig os"),
    Lexicon("Dutch", "nl nld dut", "is heeft heb kan ben", "ik we wij jij je", "me mij jou ons"),
    Lexicon("English", "en eng", "is are have want do", "I we you", "me us"),
    Lexicon("Finnish", "fi fin", "on oli olen ei voi", "minä me sinä te", "minua sinua"),
    Lexicon("French", "fr fra fre", "est a as va fait", "je j' nous tu vous", "me te moi toi"),
    Lexicon("German", "de deu ger", "ist hat kann habe hast", "ich wir du", "mich dich mir dir"),
    Lexicon("Hungarian", "hu hun", "van volt vagyok kell lesz", "én mi te ti", "engem téged"),
    Lexicon("Icelandic", "is isl ice", "er var hef hefur get", "ég við þú", "mig þig mér þér"),
    Lexicon("Italian", "it ita", "è ha ho sono hai", "io noi tu voi", "mi ti me te ci vi"),
    Lexicon("Japanese", "ja jpn", "ある いる した します なった", "私 僕 君 あなた"),
    Lexicon("Norwegian", "no nb nor nob", "er har kan vil var", "jeg vi du", "meg deg oss"),
    Lexicon("Polish", "pl pol", "jest ma mam był jestem", "ja my ty wy", "mi ci mnie cię ciebie"),
    Lexicon("Portuguese", "pt por", "é está tem tenho foi", "eu nós tu você", "me te mim ti"),
    Lexicon("Russian", "ru rus", "был есть может хочу знаю", "я мы ты вы", "меня тебя мне тебе"),
    Lexicon("Spanish", "es spa", "es está tiene hay quieres", "yo nosotros tú", "me te mí ti nos"),
    Lexicon("Swedish", "sv swe", "är har kan vill var", "jag vi du", "mig dig oss"),
    Lexicon("Turkish", "tr tur", "var istiyorum oldu geldi yok", "ben biz sen siz", "beni seni"),
)


def lexicon(language: str) -> Lexicon:
    """The built-in words of a language, given by its English name or its ISO code."""
    by_name = {key: each for each in LEXICONS for key in (*each.codes.split(), each.name.lower())}
    if (found := by_name.get(language.strip().lower())) is None:
        codes = ", ".join(each.codes.split()[0] for each in LEXICONS)
        raise InputError(
            f"{unknown('language', language, by_name)} Words are built in for {codes}. "
            "For another language, give --verbs and --pronouns."
        )
    return found


def given_words(kind: str, words: Words) -> list[str]:
    """A user's words as a corpus spells them, each once and in order."""
    text = words if isinstance(words, str) else " ".join(words)
    found: dict[str, None] = {}
    for item in text.replace(",", " ").replace("\u3001", " ").replace("\uff0c", " ").split():
        parts = words_of(item)
        if len(parts) != 1 or parts == [GAP_MARK]:
            reading = f"{len(parts)} words: {', '.join(parts)}" if parts[1:] else "no word"
            raise InputError(f"Among the {kind}, {item!r} counts as {reading}.")
        found[parts[0]] = None
    if not 0 < len(found) <= MAX_WORDS:
        raise InputError(f"Give between 1 and {MAX_WORDS:,} {kind}, not {len(found):,}.")
    return list(found)


def absent(corpus: Corpus, kind: str, words: list[str], needed: bool = True) -> list[str]:
    """A warning for each word that never occurs. If none does and one is `needed`, an error."""
    missing = [word for word in words if corpus.id_of(word) is None]
    if needed and missing == words:
        raise InputError(
            f"None of the {kind}s occurs in {corpus.name}: {', '.join(words[:10])}. Its commonest "
            f"words are {', '.join(corpus.spelled(corpus.commonest(8)))}. Is the language right?"
        )
    if len(missing) > 5:
        return [f"{len(missing):,} {kind}s never occur, such as {', '.join(missing[:5])}."]
    common = corpus.spelled(corpus.commonest(500)) if missing else []
    warnings = []
    for word in missing:
        # Among hundreds of short words, `nearest` would always find one.
        close = get_close_matches(word, set(common) - set(words), n=1, cutoff=0.8)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        warnings.append(f"The {kind} {word!r} never occurs, and is left out.{hint}")
    return warnings
