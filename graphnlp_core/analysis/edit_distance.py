"""The fewest edits that turn one graph into another, and what they are."""

import time
from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal, NamedTuple

from graphnlp_core import limits
from graphnlp_core.algorithms.matching import Shape, best_pairing
from graphnlp_core.document import spelling
from graphnlp_core.errors import InputError
from graphnlp_core.graph import TextGraph

MOST_NODES = 600
MOST_EDGES = 1_200

Part = Literal["node", "edge"]
Match = tuple[int | None, int | None]
# An edge's relation, and its direction as one end sees it: 1 away, -1 towards, 0 none.
_Label = tuple[str, int]
_Links = dict[tuple[int, int], list[tuple[int, _Label]]]


class Edit(NamedTuple):
    """`first` and `second` number the node or edge in each graph, where it is in that graph."""

    action: Literal["delete", "insert", "substitute"]
    part: Part
    first: int | None
    second: int | None
    text: str


class EditDistance(NamedTuple):
    """Edits that turn the first graph into the second. `distance` counts them.

    Attributes:
        lower_bound: No shorter list of edits exists than this.
        exact: Whether the distance is proven least. Otherwise it is an upper bound.
        similarity: 1 less the distance over the nodes and edges of both graphs.
        pairs: Each node of the first graph that is kept or substituted, with its partner.
    """

    distance: int
    lower_bound: int
    exact: bool
    similarity: float
    edits: tuple[Edit, ...]
    pairs: tuple[tuple[int, int], ...]


def edit_distance(
    first: TextGraph, second: TextGraph, *, seconds: float = 2.0, seed: int = 0
) -> EditDistance:
    """Compares nodes by label, whatever its case, and edges by relation and direction.

    Each insertion, deletion and substitution costs 1, and weights play no part. A search that is
    cut short by `seconds` may get further on a faster machine.
    """
    if not 0 < seconds < float("inf"):
        raise InputError(f"The time limit is {seconds} seconds. Use a positive number.")
    deadline, graphs = time.monotonic() + seconds, (first, second)
    advice = "Edit distance suits sentences and paragraphs."
    for graph in graphs:
        limits.check_size(len(graph.nodes), MOST_NODES, "A graph has {} nodes", advice)
        limits.check_size(len(graph.edges), MOST_EDGES, "A graph has {} edges", advice)
    links = _links(first), _links(second)
    ours, theirs = (
        Shape(
            [spelling(label) for label in graph.nodes.labels],
            {ends: [label for _, label in edges] for ends, edges in own.items()},
        )
        for graph, own in zip(graphs, links, strict=True)
    )
    pairing = best_pairing(ours, theirs, deadline, seed)
    partner: dict[int, int] = dict(pairing.pairs.tolist())

    nodes: list[Match] = [(a, b) for a, b in partner.items() if ours.labels[a] != theirs.labels[b]]
    nodes += [(a, None) for a in range(len(first.nodes)) if a not in partner]
    nodes += [(None, b) for b in sorted(set(range(len(second.nodes))) - set(partner.values()))]
    edits = [_edit(graphs, "node", match) for match in nodes]
    edits += [_edit(graphs, "edge", match) for match in _changed_edges(*links, partner)]
    total = sum(len(graph.nodes) + len(graph.edges) for graph in graphs)
    least = total - pairing.ceiling
    similarity = 1 - len(edits) / max(total, 1)
    return EditDistance(
        len(edits), least, len(edits) == least, similarity, tuple(edits), tuple(partner.items())
    )


def _links(graph: TextGraph) -> _Links:
    links: _Links = {}
    for edge, (source, target, relation, _, directed) in enumerate(graph.edges.rows()):
        links.setdefault((source, target), []).append((edge, (relation, int(directed))))
        if source != target:
            links.setdefault((target, source), []).append((edge, (relation, -int(directed))))
    return links


def _changed_edges(ours: _Links, theirs: _Links, partner: dict[int, int]) -> Iterator[Match]:
    """Between paired nodes, equal edges cancel, and the rest are substituted as far as they go."""
    unmet = dict(theirs)
    for (a, b), edges in ours.items():
        if a > b:
            continue
        ends = partner.get(a, -1), partner.get(b, -1)
        others = list(unmet.pop(ends, ()))
        unmet.pop((ends[1], ends[0]), None)
        changed = []
        for edge, label in edges:
            if twin := next((other for other in others if other[1] == label), None):
                others.remove(twin)
            else:
                changed.append(edge)
        yield from zip_longest(changed, (edge for edge, _ in others))
    yield from ((None, edge) for (a, b), edges in unmet.items() if a <= b for edge, _ in edges)


def _edit(graphs: tuple[TextGraph, TextGraph], part: Part, match: Match) -> Edit:
    def name(graph: TextGraph, number: int) -> str:
        labels, edges = graph.nodes.labels, graph.edges
        if part == "node":
            return labels[number]
        link = f"—{edges.relations[number]}{'→' if edges.directed[number] else '—'}"
        return f"{labels[edges.sources[number]]} {link} {labels[edges.targets[number]]}"

    names = (name(graph, n) for graph, n in zip(graphs, match, strict=True) if n is not None)
    text = " ⇒ ".join(names)
    if match[0] is None:
        return Edit("insert", part, *match, text)
    return Edit("delete" if match[1] is None else "substitute", part, *match, text)
