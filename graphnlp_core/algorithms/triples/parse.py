"""A sentence's dependency tree, arranged for the questions that the rules ask of it."""

from collections.abc import Collection, Iterable

from graphnlp_core.document import Sentence

NEGATIVES = frozenset(
    {"no", "not", "n't", "nt", "never", "neither", "nor", "none", "nobody", "nothing", "nowhere"}
    | {"hardly", "scarcely", "barely", "rarely", "seldom", "few", "cannot"}
)
_QUOTES = {'"', "'", "“", "‘", "``", "`"}
# Other subtypes, such as the "pass" of "nsubj:pass", make no difference to a rule.
_SUBTYPES = {"acl:relcl", "advcl:relcl", "compound:prt", "nmod:poss", "cc:preconj"}


class Parse:
    """Words are positions from 0. A word without a head, such as a hidden one, is a root."""

    def __init__(self, sentence: Sentence) -> None:
        words = self.words = sentence.words
        self.forms = [word.form for word in words]
        self.tags = [word.upos for word in words]
        self.heads = [word.head - 1 if word.head else None for word in words]
        self.relations = [
            name if name in _SUBTYPES else name.partition(":")[0]
            for name in ((word.relation or "dep") if word.head else "root" for word in words)
        ]
        self._children: list[list[int]] = [[] for _ in words]
        for word, head in enumerate(self.heads):
            if head is not None:
                self._children[head].append(word)
        self._starts = [len(words) if tag == "PUNCT" else own for own, tag in enumerate(self.tags)]
        for word in reversed(self.top_down()):
            if (head := self.heads[word]) is not None:
                self._starts[head] = min(self._starts[head], self._starts[word])

    def children(self, word: int, *relations: str) -> list[int]:
        """The dependents with any of these relations, or all of them."""
        own = self._children[word]
        return [child for child in own if self.relations[child] in relations] if relations else own

    def child(self, word: int, *relations: str) -> int | None:
        return next(iter(self.children(word, *relations)), None)

    def has(self, word: int, forms: Collection[str], *relations: str) -> bool:
        return any(self.forms[child] in forms for child in self.children(word, *relations))

    def below(self, tops: Iterable[int]) -> list[int]:
        """These words and all under them, each after its head."""
        found = list(tops)
        for word in found:
            found += self._children[word]
        return found

    def top_down(self) -> list[int]:
        return self.below(word for word, head in enumerate(self.heads) if head is None)

    def tidy(self, words: Iterable[int]) -> tuple[int, ...]:
        """Sorts words, and drops punctuation at their edges, unless it closes a bracket."""
        chosen = set(words)
        for step in (1, -1):
            for word in sorted(chosen)[::step]:
                if self.tags[word] == "PUNCT" and word - step not in chosen:
                    chosen.remove(word)
        forms = [self.forms[word] for word in chosen]
        if forms.count("(") > forms.count(")") and self.forms[max(chosen) + 1 :][:1] == [")"]:
            chosen.add(max(chosen) + 1)
        return tuple(sorted(chosen))

    def whole(self, word: int) -> tuple[int, ...]:
        return self.tidy(self.below([word]))

    def is_negative(self, word: int) -> bool:
        """Whether a word denies, or has a dependent that does. "Not only" and "a few" do not."""
        return any(
            self.forms[own] in NEGATIVES
            and self.forms[own + 1 : own + 2] != ["only"]
            and self.forms[max(own - 1, 0) : own + 1] != ["a", "few"]
            for own in [word, *self.children(word, "advmod", "det", "amod", "cc", "cc:preconj")]
        )

    def is_predicate(self, word: int) -> bool:
        return self.tags[word] in ("VERB", "AUX") or bool(self.children(word, "nsubj", "cop"))

    def is_set_off(self, word: int) -> bool:
        """Whether a comma, dash or bracket opens the phrase under a word."""
        start = self._starts[word]
        before = [form for form in self.forms[max(start - 2, 0) : start] if form not in _QUOTES]
        return bool(before) and before[-1] in {",", "(", "[", "-", "--", "–", "—", ":"}
