import json

import pytest

from graphnlp_core.errors import InputError
from graphnlp_core.formats.triples import read_triples


def facts(content, *language):
    base = read_triples(content, *language)
    return [
        (base.concept(source).label, relation, base.concept(target).label, weight, directed)
        for source, target, relation, weight, directed in base.facts.rows()
    ]


def dump(*rows):
    return "".join(
        f"/a/[{relation}/,{start}/,{end}/]\t{relation}\t{start}\t{end}\t"
        f"{json.dumps({'dataset': '/d/test', 'weight': weight})}\n"
        for relation, start, end, weight in rows
    )


@pytest.mark.parametrize(
    "content",
    [
        "ice cream,made of,milk,0.5\nmilk,from,cow",
        "\ufeffHead,Relation,Tail,Weight\r\nice cream,made of,milk,.5\r\n\r\nmilk,from,cow,\r\n",
        "ice_cream\tmade of\tmilk\t0.5\nMILK\tfrom\tcow\n",
        "Facts;;;\n\nhead;predicate;tail;score\nice cream;made of;milk;0,5\n;;;\nmilk;from;cow;1",
        ' "ice cream", made of , milk , 0.5,,\n milk , from , cow ',
        "source,object,subject,relation,weight\nx,milk,ice cream,made of,0.5\ny,cow,milk,from,1",
        "ice cream,made of,milk,0.2\nmilk,from,cow\nIce-Cream,Made Of,milk,0.5\ncow,is,Cow",
        "sep=;\n# Facts; by me; 2024\nice cream;made of;milk;0,5\n# more\nmilk;from;cow",
        "(ice cream, made of, milk, 0.5)\n\n(milk, from, cow)\n",
        "('ice cream', 'made of', 'milk', 0.5),\n(“milk”, “from”, “cow”),",
        "Entity 1,Entity 2,Relationship,Weight\nice cream,milk,made of,0.5\nmilk,cow,from,1",
        "head_entity,tail_entity,relation,score\nice cream,milk,made of,0.5\nmilk,cow,from,1",
        "Source,Target,Type,Label,Weight\nice cream,milk,Mixed,made of,.5\nmilk,cow,Mixed,from",
    ],
)
def test_tables_as_people_save_them(content):
    expected = [("ice cream", "made of", "milk", 0.5, True), ("milk", "from", "cow", 1, True)]
    assert facts(content) == expected


def test_a_negative_number_is_not_the_positive_one():
    assert [fact[2] for fact in facts("Oslo,low,-5\nRome,low,5")] == ["-5", "5"]


def test_conceptnet_is_filtered_by_language():
    content = dump(
        ("/r/IsA", "/c/en/polar_bear/n/wn/animal", "/c/en/bear", 2),
        ("/r/Synonym", "/c/zh/熊", "/c/en/bear/n", 1),
        ("/r/RelatedTo", "/c/en/bear", "/c/en/honey", 0.5),
        ("/r/RelatedTo", "/c/en/honey", "/c/en/bear", 1.5),
        ("/r/ExternalURL", "/c/en/bear", "urn:bear", 1),
        ("/r/IsA", "/c/zh/熊", "/c/zh/动物", 1),
    )
    assert facts(content, "en") == [
        ("polar bear", "IsA", "bear", 2, True),
        ("bear", "RelatedTo", "honey", 1.5, False),
    ]
    assert facts(content, "zh-hans") == [("熊", "IsA", "动物", 1, True)]
    assert len(facts(content, "all")) == 4
    with pytest.raises(InputError, match=r"language 'de'.*en, zh"):
        facts(content, "de")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,is,b\n\nc,is", "Line 3 .* no object"),
        ("a,is,b\nc,is,d,heavy", "Line 2 .* 'heavy'"),
        ("a,is,b,nan", "Line 1 .* 'nan'"),
        ("a;is;b;1,500", "Line 1 .* '1,500'"),
        ("a,is,b,1,2", "Line 1 .* more than 4 cells"),
        ("a,is,b\n-,is,b", "Line 2 .* '-'"),
        ("source,target,weight\na,b,1", "line 1 .* 0 columns for the relation"),
        ("subject,relation,object\n", "no row"),
        (dump(("/r/IsA", "/c/en/a", "/c/en/b", 1))[:-9], "Line 1 .* ConceptNet"),
    ],
)
def test_mistakes_name_their_line(content, message):
    with pytest.raises(InputError, match=message):
        read_triples(content)


def test_a_cell_of_prose_has_few_openings():
    openings = read_triples("polar bear,described as," + "word " * 5000).openings
    assert openings == {"polar", *(" ".join(["word"] * n) for n in range(1, 41))}
