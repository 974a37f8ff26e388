from population.tables import Table

NASTY = Table(["Learner", "99% score"], [["[a]_b|c $x$ <i>&\\", "≥ 1–2"]], "#1: 50%", "a_b")


def test_markdown_keeps_text_as_text():
    assert NASTY.markdown().splitlines() == [
        r"**\#1: 50%**",
        "",
        "| Learner | 99% score |",
        "| :-- | --: |",
        r"| \[a\]\_b\|c \$x\$ \<i\>\&\\ | ≥ 1–2 |",
        "",
        r"a\_b",
    ]


def test_latex_keeps_text_as_text():
    text = NASTY.latex()
    assert text.isascii()
    assert r"\caption{\#1: 50\%. a\_b}" in text
    assert r"{[}a{]}\_b$|$c \$x\$ $<$i$>$\&\textbackslash{} & $\geq$ 1--2 \\" in text
    assert r"\begin{tabular}{lr}" in text
