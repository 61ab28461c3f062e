"""The Graph learning page's inputs, second run and exports, in Chromium."""

import numpy as np
import pytest

from tests.browser.driving import choose, expect, paste, point_at, settle
from tests.helpers import MARKUP

FINISHED = ".graphnlp-controls:not([disabled])"


def lane(page, expression, number=0):
    return page.locator(".graphnlp-player").evaluate(
        f"root => {{ const {{ plots, graph }} = root.view.lanes[{number}]; return {expression} }}"
    )


def matrix(page, name, number=0):
    return np.array(lane(page, f"plots.{name}.data[0].z.map(row => [...row])", number))


def test_two_runs_play_together_and_a_node_can_be_followed(visit, address):
    page = visit(f"{address}/learning")
    expect(page.locator(FINISHED)).to_contain_text("Training epoch 30")
    settle(page)
    page.get_by_text("Compare with a second run").click()
    expect(page.locator(".graphnlp-lane > strong")).to_have_text(
        ["paradigm = iterative", "paradigm = joint"]
    )
    expect(page.get_by_role("button", name="arrays of the second run")).to_be_visible()
    settle(page)
    start, learned, mixed = (matrix(page, name, 1) for name in ("start", "learned", "mixed"))
    expected = 0.2 * start + 0.8 * learned / learned.sum(axis=1, keepdims=True)
    assert mixed == pytest.approx(expected, abs=1e-3)

    page.sent.clear()
    page.get_by_role("slider", name="epochs", exact=True).fill("0")
    page.get_by_role("slider", name="iterations", exact=True).fill("0")
    assert matrix(page, "mixed", 0) == pytest.approx(matrix(page, "mixed", 1))  # one seed
    assert matrix(page, "mixed", 1) != pytest.approx(mixed)
    first = page.locator(".graphnlp-lane").first
    first.evaluate("root => (root.view = root.closest('.graphnlp-player').view.lanes[0])")
    first.locator("canvas").evaluate("canvas => canvas.scrollIntoView({ block: 'center' })")
    page.mouse.click(*point_at(page, first, "word:0:3", scroll=False))
    expect(first.locator(".graphnlp-followed .gtitle")).to_have_text("What “saw” receives")
    strongest = np.delete(matrix(page, "mixed")[3], 3).max()
    assert lane(page, "plots.followed.data[0].y[0]") == pytest.approx(strongest)
    assert page.sent == []


def test_a_table_shows_blocks_by_class_beside_its_control(visit, address):
    page = visit(f"{address}/learning")
    choose(page, "Learn from", "Wine")
    expect(page.locator(FINISHED)).to_contain_text("best on validation")
    expect(page.get_by_text("on the fixed graph")).to_have_count(3)
    expect(page.locator(".gtitle", has_text="Edge weight within classes")).to_be_visible()
    learned = matrix(page, "learned")
    assert learned[:30, :30].mean() > 10 * learned[:30, -25:].mean()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the arrays").click()
    with open(download.value.path(), "rb") as file:
        assert len(np.load(file)["names"]) == 178


def test_a_sentence_gets_its_prediction_and_an_animation_that_works_offline(visit, address):
    page = visit(f"{address}/learning")
    expect(page.locator(FINISHED)).to_be_visible()
    settle(page)
    choose(page, "Learn from", "sentiment")
    expect(page.get_by_text("The model predicts")).to_be_visible()
    paste(page, f"A dull and awful mess: {MARKUP} </script>")
    expect(page.locator(".graphnlp-start .ytick text").nth(1)).to_have_text("dull")
    expect(page.get_by_text("The model predicts negative")).to_be_visible()
    settle(page)
    ticks = page.locator(".graphnlp-start .ytick text").all_text_contents()
    assert "$" in ticks
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the animation").click()

    alone = visit(f"{address}/_stcore/health")  # any outside request fails the test
    alone.set_content(download.value.path().read_text(encoding="utf-8"))
    expect(alone.locator(".graphnlp-start .ytick text")).to_have_text(ticks)
    assert matrix(alone, "mixed") == pytest.approx(matrix(page, "mixed"))
    alone.get_by_role("slider", name="iterations").fill("0")
    assert matrix(alone, "mixed") != pytest.approx(matrix(page, "mixed"))
