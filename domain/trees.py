"""X-bar trees, and the few operations that every generated domain builds them with."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.parameters import Treelet


class Tree(NamedTuple):
    """A constituent.

    A leaf is pronounced as its `word`; a leaf without one is silent (an empty head, a trace or a
    dropped phrase). `treelets` are the parameter values that license this very node, and `moved`
    marks the place where a moved element lands.
    """

    label: str
    children: tuple["Tree", ...] = ()
    word: str = ""
    treelets: tuple[Treelet, ...] = ()
    moved: bool = False

    def nodes(self) -> Iterator["Tree"]:
        """Every node, parents first and left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def sentence(self) -> str:
        """The words that are pronounced."""
        words = []
        pending = [self]
        while pending:  # Without a generator, since CoLAG does this for every tree.
            node = pending.pop()
            if node.word:
                words.append(node.word)
            pending += node.children[::-1]
        return " ".join(words)

    def all_treelets(self) -> set[Treelet]:
        """Every parameter value that the tree uses."""
        return {treelet for node in self.nodes() for treelet in node.treelets}

    def __str__(self) -> str:
        """Labelled brackets, such as `[IP S [I' [I V] [VP t(V) O1]]]`."""
        if self.children:
            return f"[{self.label} {' '.join(map(str, self.children))}]"
        return self.word or self.label


def word(text: str) -> Tree:
    """A pronounced leaf."""
    return Tree(text, word=text)


def trace(of: str) -> Tree:
    """The silent copy that movement leaves behind."""
    return Tree(f"t({of})")


def dropped(what: str, treelet: Treelet) -> Tree:
    """A phrase that is understood but not pronounced."""
    return Tree(f"null({what})", treelets=(treelet,))


EMPTY = Tree("e")
"""What a head position holds when nothing fills it."""


def phrase(label: str, *children: Tree, order: Treelet | None = None, mirror: bool = False) -> Tree:
    """A phrase whose children stand as given or, with `mirror`, in reverse.

    `order` is the parameter value that decides this. A phrase with one child has no order, and so
    does not use it.
    """
    treelets = (order,) if order is not None and len(children) > 1 else ()
    return Tree(label, children[::-1] if mirror else children, treelets=treelets)


def landing(label: str, content: Tree, *treelets: Treelet) -> Tree:
    """A position that `content` has moved to, under the parameter values that make it move."""
    return Tree(label, (content,), treelets=treelets, moved=True)
