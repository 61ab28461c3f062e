"""Chooses the AMR role for a dependency relation."""

from graphnlp_core.algorithms.amr import frames, lexicon, quantities
from graphnlp_core.algorithms.amr.draft import Concept, concept, constant
from graphnlp_core.algorithms.amr.tokens import Token

_MODAL_ROLES = {"possible-01": "ARG1", "obligate-01": "ARG2", "recommend-01": "ARG1"}


def _undergoes(head: Token, frame: str) -> bool:
    verb = frames.stem(frame)
    if verb in frames.CHANGES:
        return not head.all("obj", "xcomp")
    return verb in frames.UNDERGOERS or frame in frames.UNDERGOERS


def subject_role(head: Token, frame: str) -> str:
    if not frames.is_frame(frame) or head.upos in ("NOUN", "PROPN", "PRON"):
        return "domain"
    if head.upos in ("ADJ", "ADV"):
        return "ARG0" if frame in frames.ACTIVE_ADJECTIVES else "ARG1"
    if head.is_passive:
        return "ARG2" if head.all("obj") else "ARG1"
    return "ARG1" if _undergoes(head, frame) or frame in _MODAL_ROLES else "ARG0"


def complement_role(head: Token, frame: str, complement: Token | None = None) -> str:
    """The role of an object or a complement clause."""
    verb = frames.stem(frame)
    if frame in _MODAL_ROLES:
        return _MODAL_ROLES[frame]
    if not frames.is_frame(frame):
        return "mod"
    if verb in frames.RAISING:
        return "ARG1"
    if complement and complement.relation == "obj":
        if head.all("ccomp") and verb in frames.SPEECH:
            return "ARG2"
        return "ARG2" if verb in frames.UNDERGOERS else "ARG1"
    is_second = head.all("obj") or subject_role(head, frame) == "ARG1"
    if complement and complement.relation == "xcomp" and is_second and verb not in ("make", "let"):
        return "ARG2"
    return frames.COMPLEMENT_ROLES.get(verb, "ARG1")


def _is_time(token: Token, node: Concept) -> bool:
    return node.label == "date-entity" or token.lemma in quantities.TIME_NOUNS


def _noun_role(head: Token, owner: Concept, token: Token, node: Concept) -> str:
    """The role of a possessive, a bare noun or a preposition's object."""
    marker, is_frame = token.marker, frames.is_frame(owner.label)
    if token.subtype == "agent":
        return "ARG0"
    if token.subtype == "poss":
        return "ARG0" if is_frame else "poss"
    if role := frames.PREPOSITION_ARGUMENTS.get(f"{frames.stem(owner.label)} {marker}"):
        return role
    if owner.label == "before" and node.label == "temporal-quantity":
        return "quant"
    if marker == "by" and node.label.endswith(("-quantity", "percentage-entity")):
        return "ARG2"
    if _is_time(token, node) and marker != "of":
        is_length = marker == "for" or (node.label == "temporal-quantity" and not marker)
        return "duration" if is_length else "frequency" if token.has("every") else "time"
    if marker == "of":
        return "ARG1" if is_frame else "poss" if node.get("name") or token.all("det") else "mod"
    if marker == "for" and frames.is_frame(node.label):
        return "purpose"
    if marker == "with" and (token.upos in ("PRON", "PROPN") or node.label == "person"):
        return "accompanier"
    if marker == "to" and is_frame and head.upos != "NOUN":
        return "ARG2"
    return lexicon.PREPOSITION_ROLES.get(marker, "mod")


def _adverb_role(head: Token, token: Token, node: Concept) -> str:
    if node.constant:
        return "quant"
    if role := lexicon.ADVERB_ROLES.get(token.lemma):
        return "degree" if token.lemma == "how" and head.upos in ("ADJ", "ADV") else role
    if token.lemma == "never":
        return "time"
    return "manner" if token.form.endswith("ly") and head.upos == "VERB" else "mod"


def attach_modifier(head: Token, owner: Concept, token: Token, node: Concept) -> None:
    """Attaches an adverb, a prepositional phrase or an adverbial clause."""
    marker = token.lemma if token.lemma == "why" else token.marker
    markers = token.all("case", "mark") or [token]
    is_clause = token.relation in ("advcl", "acl")
    if is_clause and not marker and token.has("when", "whenever"):
        marker = "when"
    if marker in ("without", "unless") and not node.constant:
        node.add("polarity", constant("-", *markers))
    if marker in lexicon.MARKER_FRAMES:
        frame, described, own = lexicon.MARKER_FRAMES[marker]
        concept(frame, *markers).add(described, owner).add(own, node)
    elif marker in lexicon.PREPOSITION_CONCEPTS:
        relation = concept(marker.replace(" ", "-"), *markers).add("op1", node)
        role = "time" if _is_time(token, node) else lexicon.PREPOSITION_CONCEPTS[marker]
        owner.add(role, relation)
    elif is_clause:
        owner.add(lexicon.CLAUSE_ROLES.get(marker, "manner"), node)
    elif token.relation == "advmod":
        owner.add(_adverb_role(head, token, node), node)
    else:
        role = _noun_role(head, owner, token, node)
        if role == "poss" and head.lemma in lexicon.BODY_PARTS:
            node.add("part", owner)
        else:
            owner.add(role, node)
