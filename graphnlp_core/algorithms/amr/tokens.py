"""A sentence's dependency parse as linked tokens, with blanks for missing columns."""

from dataclasses import dataclass, field

from graphnlp_core.document import Sentence, plain_spelling, spelling

_UD_RELATIONS = {"dobj": "obj", "nsubjpass": "nsubj:pass", "auxpass": "aux:pass", "neg": "advmod"}
_CLIPPED = {"n't": "not", "ca": "can", "wo": "will", "'ll": "will"}


@dataclass(eq=False)
class Token:
    """`relation` is the universal part of a label such as nsubj:pass, and `subtype` the rest."""

    position: int
    text: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    relation: str
    subtype: str
    parent: "Token | None" = field(default=None, repr=False)
    children: "list[Token]" = field(default_factory=list, repr=False)

    def all(self, *relations: str) -> "list[Token]":
        return [child for child in self.children if child.relation in relations]

    def first(self, *relations: str) -> "Token | None":
        return next(iter(self.all(*relations)), None)

    def has(self, *lemmas: str) -> bool:
        return any(child.lemma in lemmas for child in self.children)

    @property
    def marker(self) -> str:
        """The preposition or subordinator that introduces it, such as "in" or "because of"."""
        markers = self.all("case", "mark")
        return " ".join(word.form for first in markers for word in (first, *first.all("fixed")))

    @property
    def is_passive(self) -> bool:
        if any(child.subtype in ("pass", "agent") for child in self.children):
            return True
        return self.xpos == "VBN" and not self.all("aux", "nsubj") and not self._shares_have

    @property
    def _shares_have(self) -> bool:
        """Whether it is the second verb of "has come and gone"."""
        if self.relation != "conj" or self.parent is None:
            return False
        return not any(child.subtype == "pass" for child in self.parent.children)


def tokens_of(sentence: Sentence) -> list[Token]:
    tokens = []
    for position, word in enumerate(sentence.words):
        label = _UD_RELATIONS.get(word.relation or "", word.relation) or "dep"
        relation, _, subtype = label.partition(":")
        lemma = _CLIPPED.get(word.form) or spelling(word.lemma or word.text)
        upos = word.upos or ("PUNCT" if word.is_punctuation else "X")
        tags = upos, word.xpos or "", word.feats or ""
        text = plain_spelling(word.text)
        tokens.append(Token(position, text, word.form, lemma, *tags, relation, subtype))
    for token, word in zip(tokens, sentence.words, strict=True):
        if word.head:
            token.parent = tokens[word.head - 1]
            token.parent.children.append(token)
    return tokens


def heads_first(tokens: list[Token]) -> list[Token]:
    """Orders tokens so that each comes after its head."""
    order = [token for token in tokens if token.parent is None]
    for token in order:
        order += token.children
    return order
