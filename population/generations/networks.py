"""The social networks that can be asked for by name."""

import math
from typing import Any

from domain import InputError
from domain.inputs.errors import unknown
from domain.inputs.options import Configurable, option, split_options


class Network(Configurable):
    def build(self, nx: Any, size: int, seed: int) -> Any:
        raise NotImplementedError


class SmallWorld(Network):
    """A ring of neighbours, with some ties moved to anyone (Watts & Strogatz)."""

    name = "small-world"
    neighbours = option(4, "how many each has in the ring; an even number", at_least=2)
    rewiring = option(0.1, "the share of ties that are moved", at_least=0, at_most=1)

    def build(self, nx: Any, size: int, seed: int) -> Any:
        if self.neighbours % 2:
            raise InputError(f"{self.name}: neighbours must be even, not {self.neighbours}.")
        return nx.watts_strogatz_graph(size, self.neighbours, self.rewiring, seed)


class Ring(SmallWorld):
    """A ring, in which each hears its nearest neighbours."""

    name = "ring"
    rewiring = 0.0


class Grid(Network):
    """A square grid, in which each hears the four beside it."""

    name = "grid"

    def build(self, nx: Any, size: int, seed: int) -> Any:
        if (side := math.isqrt(size)) ** 2 != size:
            raise InputError(f"A grid needs a square size, such as {side**2}, not {size}.")
        return nx.grid_2d_graph(side, side)


class ScaleFree(Network):
    """A few are heard by very many (Barabási & Albert)."""

    name = "scale-free"
    ties = option(2, "how many each newcomer makes", at_least=1)

    def build(self, nx: Any, size: int, seed: int) -> Any:
        return nx.barabasi_albert_graph(size, self.ties, seed)


NETWORKS: dict[str, type[Network]] = {k.name: k for k in (Ring, Grid, SmallWorld, ScaleFree)}


def load_network(text: str, size: int, seed: int) -> Any:
    """A NetworkX graph from `ring:neighbours=4` and the like."""
    import networkx as nx

    name, options = split_options(text)
    if name.lower() not in NETWORKS:
        raise unknown("graph", name, NETWORKS)
    try:
        return NETWORKS[name.lower()](**options).build(nx, size, seed)
    except nx.NetworkXError as error:
        raise InputError(f"There is no {text} graph of size {size}: {error}") from None
