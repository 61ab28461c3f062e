"""Stanza's constituency trees as phrases."""

from typing import TYPE_CHECKING

from graphnlp_core.document import Phrase

if TYPE_CHECKING:
    from stanza.models.constituency.parse_tree import Tree


def tree_phrases(tree: "Tree") -> tuple[Phrase, ...]:
    """Lists a tree's phrases, parents first, without part-of-speech nodes or a lone ROOT."""
    if len(tree.children) == 1 and not tree.children[0].is_preterminal():
        tree = tree.children[0]
    phrases: list[Phrase] = []
    words = 0
    # No recursion: a tree can be as deep as its sentence is long.
    pending: list[tuple[Tree | None, int | None]] = [(tree, None)]
    while pending:
        subtree, parent = pending.pop()
        if subtree is None:
            assert parent is not None
            phrases[parent] = phrases[parent]._replace(end=words)
        elif subtree.is_preterminal():
            words += 1
        else:
            pending += [(child, len(phrases)) for child in (None, *reversed(subtree.children))]
            phrases.append(Phrase(subtree.label, words, words, parent))
    return tuple(phrases)
