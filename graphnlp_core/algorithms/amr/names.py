"""Named entities: a concept for the type, with a `name` whose constants are the words."""

from collections.abc import Sequence

from graphnlp_core.algorithms.amr import lexicon
from graphnlp_core.algorithms.amr.draft import Concept, concept, constant
from graphnlp_core.algorithms.amr.tokens import Token
from graphnlp_core.document import Entity
from graphnlp_core.formats.penman import quoted

_ENTITY_TYPES = lexicon.table(
    person="person per",
    location="place loc gpe location fac",
    organization="organization org",
    event="event",
    animal="animal",
    product="product",
)


def is_name(token: Token) -> bool:
    """With an article and no capital, a proper noun is more likely a mistake of the tagger's."""
    is_common = token.lemma in lexicon.OFFICES or (token.text.islower() and token.all("det"))
    return token.upos == "PROPN" and not is_common


def _entity_type(token: Token, entities: Sequence[Entity]) -> str:
    around = [entity for entity in entities if entity.first <= token.position < entity.end]
    smallest = min(around, key=lambda entity: entity.end - entity.first, default=None)
    return _ENTITY_TYPES.get(smallest.label.lower(), "thing") if smallest else "thing"


def _continues_name(token: Token, kind: str) -> bool:
    """Whether a dependent of a name's word is part of that name."""
    if token.lemma in lexicon.OFFICES:
        return False
    if token.relation == "nmod":  # "University of Oxford", but not "Ada of Leeds"
        is_title = token.lemma in lexicon.TITLES
        return is_title or (kind != "person" and token.marker == "of" and token.upos == "PROPN")
    if token.relation == "case":
        return token.parent is not None and token.parent.relation == "nmod"
    if token.relation == "nummod":
        return token.parent is not None and token.position > token.parent.position
    is_capitalised = token.upos == "PROPN" or token.text[0].isupper()
    return token.relation == "flat" or (token.relation in ("compound", "amod") and is_capitalised)


def named_entity(token: Token, entities: Sequence[Entity]) -> Concept:
    kind, parts = _entity_type(token, entities), [token]
    for part in parts:
        parts += [
            child
            for child in part.children
            if _continues_name(child, kind) and (part is not token or child.relation != "case")
        ]
    parts.sort(key=lambda part: part.position)
    name = concept("name", *parts)
    for place, part in enumerate(parts, start=1):
        name.add(f"op{place}", constant(quoted(part.text), part))
    return concept(kind, *parts).add("name", name)


def merged_apposition(token: Token, own: Concept, head: Concept) -> Concept:
    """Makes one concept of "the chemist Ada" or "Paris, the city": the noun, with the name."""
    is_apposed = token.relation == "appos" or token.subtype == "desc"
    if not (is_apposed or token.lemma in lexicon.OFFICES) or token.all("conj", "case"):
        return own
    if token.parent is None or token.relation not in ("appos", "nmod", "compound"):
        return own
    if is_name(token) and token.parent.upos == "NOUN" and not head.get("name"):
        if not (name := own.get("name")):
            return own
        name.links.remove((own, "name", name))
        head.add("name", name)
    elif is_name(token.parent) and token.upos in ("NOUN", "PROPN") and not own.links:
        head.label = own.label
    else:
        return own
    head.words += own.words
    return head
