import pytest

from graphnlp_core.errors import InputError
from graphnlp_core.formats.word_lists import read_word_list

TYPED = [("北京", "LOC"), ("张三", "PER"), ("New York", "LOC")]


@pytest.mark.parametrize(
    "content",
    [
        "北京,LOC\n张三,PER\nNew York,LOC",
        '\ufeff"北京", "LOC"\r\n\r\n,\r\n 张三 , per \r\n"New York",Loc,\r\n',
        "# names\n北京\tLOC\n张三\tPER\nNew York\tLOC\n",
        "北京，LOC\r张三；PER\rNew York;LOC",
        "北京 34488 ns\n张三 nr\nNew York 12 ns",
        "北京\u3000LOC\n张三  PER\nNew York LOC",
        "LOC,北京\nPER 张三\nLOC\tNew York",
        "sep=;\nWord;Type\n北京;ＬＯＣ\n张三;PER.\nNew York;LOC",
        "id,类型,note,词语\n1,LOC,old,北京\n2,PER,,张三\n3,LOC,new,New York",
        "word,freq,tag\n北京,9,ns\n张三 3 nr\nNew York,LOC",
        "word,type\n北京,LOC\nword,type\n张三 PER\nNew York,LOC",
    ],
)
def test_typed_lists_as_people_save_them(content):
    assert read_word_list(content, "list") == TYPED


@pytest.mark.parametrize(
    "content",
    [
        "北京\nT恤\nNew York\n",
        "word\n北京\n\nT恤\nNew York",
        '北京 5\nT恤\t7\n"New York"',
        "北京、T恤、New York",
        "3 2\n北京 0.1 -2e-3\nT恤 1.5 0.2\nNew York 0.3 0.4",
    ],
)
def test_lists_without_types(content):
    assert read_word_list(content, "list") == [("北京", ""), ("T恤", ""), ("New York", "")]


def test_a_list_that_starts_with_a_known_type_has_its_types_first():
    entries = read_word_list("LOC,北京\nPARK,人民公园\n张三,PER", "list")
    assert entries == [("北京", "LOC"), ("人民公园", "PARK"), ("张三", "PER")]


def test_words_that_look_like_something_else():
    content = (
        '"iPhone 15",产品\n12306,ORG\n一不做，二不休 3 i\nC#\n"Smith, Jones",ORG\niPhone 15,\n'
    )
    assert read_word_list(content, "list") == [
        ("iPhone 15", "产品"),
        ("12306", "ORG"),
        ("一不做，二不休", "i"),
        ("C#", ""),
        ("Smith, Jones", "ORG"),
        ("iPhone 15", ""),
    ]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("北京,上海,广州", "is not one word and its type"),
        ("北京 上海 广州", "is not one word and its type"),
        ("1,北京", "is not one word and its type"),
        ('"北京,LOC', "has a stray quote"),
        (",LOC", "has no word"),
        ('{"北京": "LOC"}', "begins with a bracket"),
        ("长" * 101, "has a word of over 100 characters"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(line, problem):
    with pytest.raises(InputError, match=f"Line 3 of the list {problem}"):
        read_word_list(f"南京\n\n{line}\n", "list")
