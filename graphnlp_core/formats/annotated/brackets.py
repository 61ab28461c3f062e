"""Reads Penn Treebank brackets with Stanza's tree reader."""

from stanza.models.constituency import tree_reader
from stanza.models.constituency.parse_tree import Tree

from graphnlp_core.document import Document, Layer, Sentence, Source, Word
from graphnlp_core.errors import InputError
from graphnlp_core.formats.annotated.placing import TextBuilder
from graphnlp_core.formats.trees import tree_phrases

_PROBLEMS = {
    tree_reader.ExtraCloseTreeError: "closes a bracket that is not open",
    tree_reader.UnlabeledTreeError: "has a phrase with no label",
    tree_reader.MixedTreeError: "has a word beside a phrase. Give each word a tag, as in (NN dog)",
}


def _refuse_bare_labels(phrase: Tree) -> None:
    if any(child.is_leaf() for child in phrase.children):
        raise ValueError


def read_trees(lines: list[str], first_line: int = 1) -> list[Tree]:
    """Returns trees without their traces, which are not words of the text."""
    tokens = tree_reader.TextTokenIterator("\n".join(lines), use_tqdm=False)
    tokens.line_num = first_line - 1

    def checked(tree: Tree) -> Tree:
        tree.visit_preorder(internal=_refuse_bare_labels)
        if tree.is_leaf() or (pruned := tree.prune_none()) is None:
            raise ValueError
        return Tree("ROOT", [pruned]) if pruned.is_preterminal() else pruned

    try:
        return tree_reader.read_token_iterator(tokens, broken_ok=False, tree_callback=checked)
    except tree_reader.UnclosedTreeError:
        raise InputError(f"Line {tokens.mark} starts a tree that is never closed.") from None
    except RecursionError:
        raise InputError(f"Line {tokens.mark} starts a tree that is nested too deeply.") from None
    except (ValueError, AssertionError, IndexError) as error:
        problem = _PROBLEMS.get(type(error), "has an empty bracket, or text outside a tree")
        raise InputError(f"Line {tokens.line_num} {problem}.") from None


def read(lines: list[str]) -> list[Document]:
    builder, sentences = TextBuilder(), []
    for tree in read_trees(["" if line.startswith("#") else line for line in lines]):
        tagged = [(node.children[0].label, node.label) for node in tree.yield_preterminals()]
        spans = builder.add([form for form, _ in tagged], " ")
        words = (Word(f, *span, xpos=tag) for (f, tag), span in zip(tagged, spans, strict=True))
        sentences.append(Sentence(tuple(words), tree_phrases(tree)))
    sources = dict.fromkeys(
        [Layer.WORDS, Layer.CONSTITUENTS], Source("imported", "bracketed trees")
    )
    return [Document(builder.text, "", tuple(sentences), sources)] if sentences else []
