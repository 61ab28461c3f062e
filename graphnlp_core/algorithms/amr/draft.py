"""An AMR while the rules are still adding to it."""

import heapq
import re
from collections import Counter
from dataclasses import dataclass, field

from graphnlp_core.algorithms.amr.lexicon import PRONOUNS
from graphnlp_core.algorithms.amr.tokens import Token
from graphnlp_core.document import Meaning
from graphnlp_core.formats.penman import INSTANCE, aligned, split_alignment, symbol


@dataclass(eq=False)
class Concept:
    """A node, with the positions of the words that it comes from. A constant has no variable."""

    label: str
    words: list[int]
    constant: bool = False
    links: "list[Link]" = field(default_factory=list, repr=False)

    def add(self, role: str, target: "Concept") -> "Concept":
        if self.constant:  # it can have no roles, so it becomes that many of a thing
            amount = Concept(self.label, list(self.words), constant=True)
            self.label, self.constant = "thing", False
            self.add("quant", amount)
        link = self, role, target
        if target is not self and link not in target.links:
            self.links.append(link)
            target.links.append(link)
        return self

    def get(self, role: str) -> "Concept | None":
        return next((t for s, r, t in self.links if s is self and r == role), None)


Link = tuple[Concept, str, Concept]


def concept(label: str, *tokens: Token) -> Concept:
    return Concept(label, [token.position for token in tokens])


def constant(value: str, *tokens: Token) -> Concept:
    return Concept(value, [token.position for token in tokens], constant=True)


def _walk(top: Concept) -> list[Link]:
    """Lists links depth first, and follows one backwards only when no other way is left."""
    seen, walked = {top}, dict[Link, None]()
    backwards: list[tuple[bool, int, int, int, Link]] = []
    forwards: list[Link] = []

    def enter(node: Concept) -> None:
        own = [link for link in node.links if link[0] is node]
        own.sort(key=lambda link: link[1] if link[1].startswith("ARG") else "~")
        forwards.extend(reversed(own))
        # A clause reads best under the noun next to it, and worst under a pronoun.
        for place, link in enumerate(node.links):
            if link[2] is node:
                distance = abs(min(link[0].words, default=0) - min(node.words, default=0))
                rank = node.label in PRONOUNS.values(), distance, len(seen), place
                heapq.heappush(backwards, (*rank, link))

    enter(top)
    while forwards or backwards:
        link = forwards.pop() if forwards else heapq.heappop(backwards)[-1]
        walked[link] = None
        for node in (link[0], link[2]):
            if node not in seen:
                seen.add(node)
                enter(node)
    return list(walked)


def meaning_of(top: Concept) -> Meaning:
    """Names the variables, and aligns each concept and constant with its words."""
    variables: dict[Concept, str] = {}
    initials: Counter[str] = Counter()
    triples = []

    def name(node: Concept) -> str:
        if node.constant:
            return aligned(node.label, node.words)
        if node not in variables:
            initial = node.label[0] if re.match("[a-z]", node.label) else "x"
            initials[initial] += 1
            variables[node] = f"{initial}{initials[initial] if initials[initial] > 1 else ''}"
            triples.append((variables[node], INSTANCE, aligned(symbol(node.label), node.words)))
        return variables[node]

    name(top)
    for source, role, target in _walk(top):
        place = len(triples)  # before the concept of whichever end is new
        triples.insert(place, (name(source), f":{role}", name(target)))
    # Two constants may be the same value in the same role, which PENMAN cannot tell apart.
    distinct = {(s, r, split_alignment(t)[0]): (s, r, t) for s, r, t in triples}
    return Meaning(variables[top], tuple(distinct.values()))
