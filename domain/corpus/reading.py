"""Reading a corpus from files in any of the three formats."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from domain.corpus import treebank
from domain.corpus.chat import ChatReader, SpeakerChoice
from domain.corpus.core import Account, Corpus
from domain.corpus.formats import Tags
from domain.corpus.sources import Source, sources
from domain.inputs.errors import InputError

_CHAT_START = re.compile(r"@(UTF8|Begin|Participants)\b|\*[A-Z0-9]{3}:\t")
_CONLLU_START = re.compile(r"# (sent_id|newdoc|text =|global\.columns)|1(\t[^\t]+){9}$")


def read_corpus(
    paths: str | Path | Iterable[str | Path],
    speakers: str | Iterable[str] | None = None,
    tags: bool = False,
) -> Corpus:
    """The utterances in files, folders and zip archives, with an `account` of what was left out.

    A file is CHAT, CoNLL-U, or plain text with one utterance a line. Of CHAT, the caretakers'
    speech is read, unless `speakers` has codes, roles or `"all"`. With `tags`, the corpus gets the
    verbs that its transcripts tag.
    """
    given = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    if not given:
        raise InputError("Give a file, a folder or a zip archive to read.")
    account, chosen, tally = Account(), SpeakerChoice(speakers), Tags() if tags else None
    name = (given[0].name or str(given[0])) + (f" and {len(given) - 1} more" if given[1:] else "")
    texts = (_utterances(each, chosen, account, tally, given) for each in sources(given, account))
    corpus = Corpus.of(chain.from_iterable(texts), name)
    chosen.check_all_met()
    account.utterances_left_out += corpus.account.utterances_left_out
    account.files_left_out, account.notes = +account.files_left_out, +account.notes
    if not len(corpus):
        message = f"{name} has no utterances to use. {' '.join(account.omissions())}".strip()
        if any(reason.startswith("speaker") for reason in account.utterances_left_out):
            message += " To read every speaker, use --speakers all."
        raise InputError(message)
    return replace(corpus, account=account, tagged_verbs=tally.verbs() if tally else frozenset())


def _utterances(
    source: Source, speakers: SpeakerChoice, account: Account, tags: Tags | None, given: list[Path]
) -> Iterator[str]:
    lines, opening = source.lines(), []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    else:
        if Path(source.name) in given:
            raise InputError(f"{source.name} is empty.")
        account.files_left_out["empty"] += 1
        return iter(())
    account.files += 1
    suffix, lines = Path(source.name).suffix.lower(), chain(opening, lines)
    if suffix == ".cha" or _CHAT_START.match(opening[-1]):
        return ChatReader(source.name, speakers, account, tags).utterances(lines)
    if suffix == ".conllu" or _CONLLU_START.match(opening[-1]):
        return treebank.sentences(lines, source.name, tags)
    return filter(str.strip, lines)
