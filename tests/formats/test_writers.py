from stanza.utils.conll import CoNLL

from graphnlp_core import annotate
from graphnlp_core.formats.conllu import bracketed, write_conllu
from graphnlp_core.formats.tables import write_csv
from tests.helpers import two_dogs


def test_brackets():
    assert bracketed(two_dogs().sentences[0]) == (
        "(ROOT (S (NP (DET The) (NOUN dog)) (VP (VERB saw) (NP (DET the) (NOUN dog))) (PUNCT .)))"
    )


def test_stanza_reads_our_conllu_back():
    document = annotate("She won't\r\ngo (yet).\n\nIt's Mary's.")
    read = CoNLL.conll2doc(input_str=write_conllu(document))
    assert [s.text for s in read.sentences] == ["She won't go (yet).", "It's Mary's."]
    assert ["".join(t.text + t.spaces_after for t in s.tokens).strip() for s in read.sentences] == [
        "She won't go (yet).",
        "It's Mary's.",
    ]
    assert [(w.text, w.head, w.deprel) for w in read.iter_words()] == [
        (w.text, w.head, w.relation) for w in document.words
    ]
    assert read.sentences[1].constituency.leaf_labels() == ["It", "'s", "Mary", "'s", "."]


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    assert (
        write_csv(["a", "b"], [["=1+1", -2.5], ["@x", "a,b"]]) == "a,b\n'=1+1,-2.5\n'@x,\"a,b\"\n"
    )
