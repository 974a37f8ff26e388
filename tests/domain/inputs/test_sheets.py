"""A table gives the same however a spreadsheet saved it."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import Workbook

from domain import InputError, load_domain
from domain.inputs.sheets import read_text
from population.speech import load_input

WEIGHTS = [["Häufigkeit – Kinder"], [], ["sentence", "weight"], ["S V", 300], ["S V O1", 1.125]]
DOMAIN = [["grammar", "sentence", "name"], ["g0", "ça V", "français"], ["g1", "V ñ", "español"]]
AS_TEXT = {
    "CSV": (";", "cp1252"),
    "Unicode text": ("\t", "utf-16"),
    "CSV UTF-8": (",", "utf-8-sig"),
}


def saved(folder, rows, how):
    if how == "xlsx":
        book = Workbook()
        book.active.append(["Notes", "on the next sheet"])
        sheet = book.create_sheet("data")
        for row in rows:
            sheet.append(row)
        book.save(path := folder / "table.xlsx")
        return path
    delimiter, encoding = AS_TEXT[how]
    lines = (delimiter.join(str(cell).replace(".125", ".1250") for cell in row) for row in rows)
    (path := folder / "table.txt").write_bytes("\r\n".join(lines).encode(encoding))
    return path


@pytest.mark.parametrize("how", ["xlsx", *AS_TEXT])
def test_each_way_of_saving_gives_the_same(tmp_path, how):
    entries = load_input(str(saved(tmp_path, WEIGHTS, how))).entries
    assert [each[1:] for each in entries] == [("S V", 300), ("S V O1", 1.125)]
    assert entries[1].where.endswith("line 5")
    domain = load_domain(saved(tmp_path, DOMAIN, how))
    assert {name: domain.language(name) for name in domain.names} == {
        "français": ["ça V"],
        "español": ["V ñ"],
    }


def test_a_workbook_that_is_ambiguous_or_broken_says_so(tmp_path):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("more")):
        for row in DOMAIN:
            sheet.append(row)
    book.save(path := tmp_path / "two.xlsx")
    with pytest.raises(InputError, match="several sheets: Sheet, more"):
        load_domain(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="as a workbook"):
        load_domain(path)


@pytest.mark.parametrize(
    "rows",
    [
        'g01\t"V O S\ng10\tS O V\ng11\tO S V\n',
        'g01\t"V O S\ng10\tS O V"\ng11\tO S V\n',
        'g01\tV O S\t"see\ng10\tS O V\ng11\tO S V\n',
        'g01\t"V O S\n' + "g10\tS O V\n" * 20_000,
        'g01\tV O S\t"\ng10\tS O V\t"\n',
    ],
    ids=["open", "closed later", "in a remark", "long", "ditto marks"],
)
def test_a_stray_quote_is_an_error_with_its_line(tmp_path, rows):
    (path := tmp_path / "d.tsv").write_text(
        f"grammar\tsentence\tremark\ng00\tS V\ng01\tV S\n{rows}"
    )
    with pytest.raises(InputError, match="line 4: a quotation mark"):
        load_domain(path)


def test_a_remark_may_have_several_lines(tmp_path):
    (path := tmp_path / "d.csv").write_text('grammar,sentence,remark\ng0,a,"one\ntwo"\ng1,b,\n')
    assert load_domain(path).size == 2


@given(
    st.text("SVO éèñ→∅λ≥ʃəɪабг語の–’₁", min_size=1),
    st.sampled_from(["utf-8", "utf-16", "utf-8-sig"]),
)
@example("λ→", "utf-8")
@example("аÉ", "utf-8")
def test_unicode_is_never_taken_for_a_code_page(tmp_path_factory, sentence, encoding):
    text = f"grammar,sentence\ng1,{sentence}\n"
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_bytes(text.encode(encoding))
    assert read_text(path) == text
