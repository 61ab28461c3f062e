import pytest

from benchmarks.triples import Fact, match, score

GOLD = Fact("was born in", "Ann Lee", "Hull in 1990")


def test_words_are_matched_part_by_part():
    assert match(GOLD, Fact("born in", "Ann", "old Hull")) == (4 / 5, 4 / 8)
    assert match(GOLD, Fact("left", "Ann Lee", "Hull in 1990")) == (0, 0)
    assert match(Fact("said", "Ann", "it rains"), Fact("said", "it rains", "Ann")) == (1, 1)


def test_a_gold_tuple_makes_only_one_triple_precise():
    assert score([[GOLD], [GOLD], []], [[GOLD, GOLD], [], [GOLD]]) == pytest.approx((0.5,) * 3)
