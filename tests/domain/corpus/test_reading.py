import re
import sys
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain import InputError
from domain.corpus import Corpus, chat, read_corpus, sources
from domain.corpus.core import EDGE, GAP
from domain.corpus.words import words_of

CHAT = """@UTF8
@Begin
@Participants:\tMUM Ann Mother, KID Bo Child,
\tINV Investigator
@ID:\teng|own|KID|1;7.||||Child|||
*MUM:\tyou go now .
%mor:\tpro|you v|go .
*KID:\tno .
*MUM:\t<we want> [/] we want &-uh the
\tbi:g one. \x15100_200\x15
*INV:\tis xxx here ? [+ bch]
*MUM:\txxx .
*MUM:\tI see it .
%mor:\tpro|I v|see pro|it .
@End
"""
SAID = ["you go now .", "we want the big one .", "is xxx here ?", "i see it ."]


def texts(corpus):
    return [corpus.text(n) for n in range(len(corpus))]


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("J’ai vu l'Été", "j' ai vu l' été"),
        ("I'm sure it's Tom's!", "i'm sure it's tom's"),
        ("'Ja', zei 'k", "ja zei 'k"),
        ("dis-moi, j' aime", "dis moi j' aime"),
        ("அவன் வந்தான்.", "அவன் வந்தான்"),
        ("トム は ある 。", "トム は ある"),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


@given(st.lists(st.text("aeIiİ\u0131ßéÅjlΣς' ,.?-", max_size=20), max_size=8))
def test_case_composition_and_apostrophes_change_nothing(lines):
    plain = texts(Corpus.of(lines))
    for change in (
        str.upper,
        str.lower,
        lambda line: unicodedata.normalize("NFD", line),
        lambda line: line.replace("'", "’"),
    ):
        assert texts(Corpus.of(map(change, lines))) == plain


@given(st.lists(st.text("abj' ?.\0", max_size=12), max_size=12))
def test_a_corpus_is_its_lines_taken_one_by_one(lines):
    expected = [" ".join([*w, ".?"["?" in line]]) for line in lines if (w := words_of(line))]
    corpus = Corpus.of(lines)
    assert texts(corpus) == expected
    assert len(corpus) + corpus.account.utterances_left_out.total() == len(lines)
    assert texts(corpus[1:3]) == expected[1:3]
    assert texts(corpus[np.arange(len(corpus))[::-1]]) == expected[::-1]


def test_nothing_is_seen_across_an_edge_or_a_gap():
    corpus = Corpus.of(["a b", "c xxx d"])
    b, c = (corpus.places(corpus.id_of(word)) for word in "bc")
    assert corpus.neighbours(b, -1) == corpus.id_of("a")
    assert corpus.neighbours(b, 2) == EDGE
    assert corpus.neighbours(c, 2) == GAP


@pytest.mark.parametrize("name", ["a.CHA", "saved-as.txt"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_chat(tmp_path, name, end):
    corpus = read_corpus(written(tmp_path / name, "\ufeff" + CHAT.replace("\n", end)), tags=True)
    assert texts(corpus) == SAID
    assert corpus.account.utterances_left_out == {"speaker is Child": 1, "no intelligible word": 1}
    assert corpus.tagged_verbs == {"see"}
    assert corpus.account.notes.total() == 1


def test_batches_and_blocks_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(chat, "BATCH", 1)
    monkeypatch.setattr(sources, "BLOCK", 7)
    monkeypatch.setattr("domain.corpus.core.BATCH", 2)
    corpus = read_corpus(written(tmp_path / "a.cha", CHAT), tags=True)
    assert (texts(corpus), corpus.tagged_verbs) == (SAID, {"see"})


def test_speakers(tmp_path):
    path = written(tmp_path / "a.cha", CHAT)
    assert texts(read_corpus(path, "kid,Investigator")) == ["no .", "is xxx here ?"]
    assert len(read_corpus(path, "all")) == 5
    with pytest.raises(InputError, match="Did you mean 'Mother'"):
        read_corpus(path, "Mohter")
    with pytest.raises(InputError, match="only in CHAT"):
        read_corpus(written(tmp_path / "a.txt", "hello"), "MOT")


def test_conllu(tmp_path):
    rows = ["1 Il PRON", "2 parle VERB", "3-4 du _", "3 de ADP", "4 le DET", "4.1 dit VERB"]
    rows += ["5 ? PUNCT", "", "", "1 Va VERB"]
    lines = ["{}\t{}\t_\t{}".format(*row.split()) + "\t_" * 6 if row else "" for row in rows]
    corpus = read_corpus(written(tmp_path / "a.conllu", "# c\n" + "\n".join(lines)), tags=True)
    assert texts(corpus) == ["il parle de le ?", "va ."]
    assert corpus.tagged_verbs == {"parle", "va"}


def test_a_folder_and_its_archive(tmp_path):
    files = {"B/1.cha": CHAT, "A/2.CHA": CHAT, "A/3.cha": "", "0notes.txt": "hi", "A/._2.cha": "\0"}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in files.items():
            archive.write(written(tmp_path / "a" / name, text), name)
    for path in (tmp_path / "a", tmp_path / "a.zip"):
        corpus = read_corpus(path)
        assert texts(corpus) == SAID * 2
        assert corpus.account.files_left_out == {"hidden": 1, "not a transcript": 1, "empty": 1}
    assert read_corpus([path, path]).account.files_left_out["given twice"] == 1


def test_a_corpus_past_the_limit(monkeypatch):
    monkeypatch.setattr("domain.corpus.core.MAX_TOKENS", 6)
    assert len(Corpus.of(["a b", "c d"])) == 2
    with pytest.raises(InputError, match="past the limit of 6"):
        Corpus.of(["a b", "c d e"])


def test_an_archive_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED", 1000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "a\n" * 501)
    with pytest.raises(InputError, match="unpacks to 1,002 bytes; the limit is 1,000"):
        read_corpus(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "is empty"),
        ("a.txt", "...\n", "no utterances to use"),
        ("a.txt", b"ab\0\1", "binary"),
        ("a.txt", "été".encode("latin-1"), "not UTF-8"),
        pytest.param("a.txt", "a\n" + "b " * 60_000, "line 2 is over 100,000", id="long"),
        ("a.zip", "hello", "as a zip archive"),
        ("a.cha", "hello", "line 1 is not CHAT"),
        ("a.cha", "@Begin\n*MOT hello .", "line 2: an utterance begins"),
        ("a.cha", "@Begin\n*CHI:\thello .", "--speakers all"),
        ("a.conllu", "# c\nhello there", "line 2 is not CoNLL-U"),
    ],
)
def test_bad_files(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(written(tmp_path / name, content))


def test_without_the_extra(tmp_path, monkeypatch):
    for module in ("pylangacq", "conllu", "conllu.parser"):
        monkeypatch.setitem(sys.modules, module, None)
    assert len(read_corpus(written(tmp_path / "a.txt", "hello"))) == 1
    for name in ("a.cha", "a.conllu"):
        with pytest.raises(InputError, match=re.escape('pip install ".[corpus]"')):
            read_corpus(written(tmp_path / name, CHAT))


def test_every_real_utterance_is_read_or_accounted_for(shared_data):
    folder = shared_data / "transcripts"
    starts = {".cha": r"^\*", ".conllu": r"^1\t"}
    files = [path for path in folder.rglob("*") if path.suffix in starts]
    there = sum(len(re.findall(starts[f.suffix], f.read_text("utf-8"), re.M)) for f in files)
    corpus = read_corpus(folder, tags=True)
    assert corpus.account.files == len(files) > 300
    assert len(corpus) + corpus.account.utterances_left_out.total() == there


def test_bare_utterances_read_as_pylangacq_would_have_them(shared_data, monkeypatch):
    quick = texts(read_corpus(shared_data / "transcripts", "all"))
    monkeypatch.setattr(chat, "_has_codes", lambda text: True)
    assert texts(read_corpus(shared_data / "transcripts", "all")) == quick
