"""What counts as a word. The rules are the same for every language and every file format."""

import re
import unicodedata

GAP_MARK = "xxx"
"""Stands for speech that could not be made out, as it does in CHAT."""

_APOSTROPHES = str.maketrans(dict.fromkeys("‘’`\u02bc\u00b4", "'"))
_QUESTION_MARKS = re.compile("[?¿\uff1f\u061f\u055e\u2047\u2048\u2049]")
_VOWELS = "aeiouyhàâäéèêëìîïòôöùûœæ"
_ELISION = re.compile(f"(?<=.')(?=[{_VOWELS}])")


class _Letters(dict[int, str]):
    """A table for `str.translate` that leaves letters and turns punctuation into spaces.

    A regular expression would not do: `\\w` leaves out the vowel signs of Tamil and Hindi.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        kept = category[0] in "LMN" or character == "'"
        self[code] = character if kept else "" if category == "Cf" else " "
        return self[code]


_LETTERS = _Letters()


def is_question(text: str) -> bool:
    return not text.isalnum() and _QUESTION_MARKS.search(text) is not None


def words_of(text: str) -> list[str]:
    """The words of a text, without case or punctuation. `J'ai` is two words, and `I'm` one."""
    if text.isascii() and text.isalnum():
        return [text.lower()]
    # Upper case first, and no dot above, so that Turkish's two i's do not depend on case either.
    folded = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).upper().casefold()
    folded = unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))
    pieces = map(_unquoted, folded.translate(_LETTERS).split())
    return [word for piece in pieces for word in _ELISION.split(piece) if word]


def _unquoted(piece: str) -> str:
    """Without its quotation marks. Short forms such as Dutch `'k` and French `j'` stay whole."""
    if piece.startswith("'") and (piece.endswith("'") or len(piece) > 3):
        return piece.strip("'")
    return piece
