"""Finding more verbs from a few, by the company that they keep."""

import numpy as np
from numpy.typing import NDArray

from domain.corpus.core import EDGE, Corpus, Ids

BOOTSTRAPPED = 15
"""The paper adds fifteen verbs to five."""
COMMON = 100
"""So many of the most frequent words are the contexts, and the candidates for those fifteen."""
FURTHER = 100
LINKS, WALK_ON = 10, 0.85
"""The walk steps to one of a word's ten likest, or returns to a seed at PageRank's usual rate."""


def bootstrap(corpus: Corpus, seeds: Ids, excluded: Ids) -> Ids:
    """The frequent words whose neighbours are on average most like those of the seeds, best first.

    The paper does not spell its own procedure out.
    """
    words, vectors = _company(corpus, seeds, excluded, COMMON)
    likeness = vectors[len(seeds) :] @ vectors[: len(seeds)].sum(0)
    best = np.argsort(-likeness.round(9), kind="stable")[:BOOTSTRAPPED]
    return np.asarray(words[len(seeds) + best[likeness[best] > 0]])


def bootstrap_further(corpus: Corpus, seeds: Ids, excluded: Ids) -> Ids:
    """A long list: where a random walk from the seeds, between words of like company, stays most.

    Likeness to the seeds alone would find only verbs of their own person and tense.
    """
    words, vectors = _company(corpus, seeds, excluded, 5 * FURTHER)
    likeness = (vectors @ vectors.T).round(9)
    np.fill_diagonal(likeness, 0)
    links = likeness * (likeness >= np.sort(likeness)[:, -LINKS:][:, :1])
    links = np.maximum(links, links.T)
    degree = np.maximum(links.sum(1), 1e-12)
    start = (np.arange(len(words)) < len(seeds)).astype(np.float64)
    # Personalised PageRank, divided by degree so that well-connected words gain nothing.
    visits = np.linalg.solve(np.diag(degree) - WALK_ON * links, start)[len(seeds) :].round(9)
    best = np.argsort(-visits, kind="stable")[:FURTHER]
    return words.take(len(seeds) + best[visits[best] > 0])


def _company(
    corpus: Corpus, seeds: Ids, excluded: Ids, candidates: int
) -> tuple[Ids, NDArray[np.float64]]:
    """The seeds and then the commonest words, each with a unit vector of its neighbours.

    Left and right neighbours are weighted by positive pointwise mutual information.
    """
    common = corpus.commonest(candidates)
    words = np.concatenate([seeds, common[~corpus.among(np.append(seeds, excluded))[common]]])
    contexts = np.append(common[:COMMON], EDGE)

    def numbered(chosen: Ids) -> Ids:
        """Each token's place among the chosen words. All others share the place after the last."""
        place = np.full(len(corpus.words), len(chosen), np.int32)
        place[chosen] = np.arange(len(chosen))
        return place.take(corpus.tokens)

    shape = len(words) + 1, len(contexts) + 1
    row, column = numbered(words) * shape[1], numbered(contexts)
    sides = []
    for cells in (row[1:] + column[:-1], row[:-1] + column[1:]):
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        expected = np.outer(counts.sum(1), counts.sum(0) / max(len(cells), 1))
        sides.append(np.log(np.maximum(counts / np.maximum(expected, 1e-12), 1))[:-1, :-1])
    vectors = np.hstack(sides)
    return words, vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
