import re

import psutil
import pytest
from playwright.sync_api import expect

import dnapath_widgets as dw
from tests.browser.screen import Screen
from tests.lab.server import dashboard
from tests.pl import results


@pytest.fixture
def example(page):
    with dashboard("--no-browser") as server:
        page.goto(server.address)
        yield Screen(page)
        page.goto("about:blank")


@pytest.fixture(scope="module")
def saved_result(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "it's mine.dnapath"
    results.planted((results.MARKUP, "b", "c")).save(path)
    with dashboard(str(path), "--no-browser") as server:
        yield server


def test_the_example_from_run_to_linked_views_and_cancel(example, page, tmp_path):
    screen, status = example, page.locator(".dp-runner")
    expect(status).to_contain_text(re.compile(r"1,\d{3} pathways match"))
    expect(page.get_by_role("group", name="Groups to compare")).to_contain_text("T33 samples")
    page.get_by_label("Search", exact=True).fill("interleukin")
    expect(status).to_contain_text(re.compile(r"^\d\d pathways match"))
    screen.button("Run").click()
    expect(screen.summary).to_contain_text("between B (95) and T (33)")
    expect(screen.button("Run")).to_be_hidden()

    with page.expect_download() as download:
        screen.button("Save result").click()
    download.value.save_as(tmp_path / "saved.dnapath")
    result = dw.load(tmp_path / "saved.dnapath")
    expect(screen.summary).to_have_text(result.summary())

    pathway = result.pathways.index[2]
    screen.rows("Pathways").nth(2).click()
    screen.expect_network(pathway)
    members, top = result.members(pathway), result.edges(pathway).iloc[0]
    expect(page.locator(".dp-genes footer")).to_contain_text(f"of {len(members)}")
    expect(screen.rows("Edges").first).to_contain_text(top["gene1"] + top["gene2"])
    assert set(screen.ask_network("cy.nodes().map(node => node.data('gene'))")) <= set(members)

    gene = screen.click_node()
    expect(screen.selected("Genes")).to_have_text([gene])
    expect(page.locator(".dp-edges footer")).to_contain_text(f"of {len(members) - 1}")
    screen.expect_chosen(gene)
    screen.canvas.click(position={"x": 3, "y": 3})
    screen.expect_chosen(None)

    edge = screen.click_edge()
    expect(screen.selected("Edges")).to_have_text(edge)
    screen.expect_chosen(edge)

    pathway = screen.click_point()
    expect(screen.selected("Pathways")).to_have_text([pathway])
    screen.expect_network(pathway)
    assert page.locator(".modebar-btn").count() == 2  # To save and to reset: none to upload.

    screen.button("Set-up").click()
    page.get_by_text("More options").click()
    page.get_by_label("n_permutations").fill("many")
    expect(status).to_contain_text("n_permutations must be a whole number")
    expect(screen.button("Run")).to_be_disabled()
    page.get_by_label("n_permutations").fill("1000000")
    page.get_by_label("Search", exact=True).fill("")
    screen.button("Run").click()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"\d"))
    screen.button("Cancel").click()
    expect(status).to_contain_text("Cancelled.")
    expect(screen.summary).to_have_text(result.summary())
    screen.expect_network(pathway)


def test_a_saved_result_by_keyboard_and_mouse_and_after_a_reload(page, saved_result):
    result = results.planted((results.MARKUP, "b", "c"))
    names = result.pathways.index
    page.goto(saved_result.address)
    screen = Screen(page)
    screen.expect_network(names[0])
    expect(screen.points).to_have_count(3)
    assert page.evaluate(
        "[...document.querySelectorAll('html, body, .dp-stage')].every("
        "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight)"
    )

    page.get_by_role("grid", name="Pathways").press("ArrowDown")
    screen.expect_network(names[1])
    page.get_by_label("Search pathways").fill("onerror")
    expect(screen.rows("Pathways")).to_have_count(1)
    screen.rows("Pathways").click()
    expect(screen.title).to_have_text(results.MARKUP)
    expect(screen.summary).to_contain_text(results.MARKUP)
    screen.rows("Genes").filter(has_text="onerror").click()
    screen.expect_chosen(results.MARKUP)
    screen.click_node()
    expect(page.locator(".dp-tip")).to_contain_text(results.MARKUP)
    expect(screen.root.locator("img")).to_have_count(0)

    page.get_by_label("Show", exact=True).select_option("b and c")
    expect(page.locator(".dp-legend")).to_contain_text("higher in c")
    page.get_by_label("Search pathways").fill("quiet")
    screen.rows("Pathways").filter(has_text="Quiet").click()
    screen.expect_network("Quiet")
    page.get_by_role("grid", name="Edges").get_by_role("button", name="c", exact=True).click()
    top = result.edges("Quiet").nlargest(1, "assoc3").iloc[0]
    expect(screen.rows("Edges").first).to_contain_text(top["gene1"] + top["gene2"])
    screen.rows("Edges").first.click()
    screen.expect_chosen([top["gene1"], top["gene2"]])
    page.get_by_role("slider", name="Edges").press("Home")
    expect(page.locator(".dp-caption")).to_contain_text("the strongest 1 of 496")
    page.get_by_role("tab", name="Notes").click()
    expect(page.get_by_text(result.notes[-1])).to_be_visible()

    kernel = page.evaluate(
        "JSON.parse(document.querySelector('#jupyter-config-data').text).kernelId"
    )
    (process,) = (
        child
        for child in psutil.Process(saved_result.process.pid).children()
        if kernel in " ".join(child.cmdline())
    )
    page.reload()
    screen.expect_network(names[0])
    assert psutil.wait_procs([process], timeout=30)[1] == []


def test_a_visitor_without_the_token_is_asked_for_it(page, saved_result):
    page.goto(saved_result.origin)
    expect(page.get_by_label("Token")).to_be_visible()
    expect(page.locator(".dp-explorer")).to_have_count(0)
    page.get_by_label("Token").fill(saved_result.address.partition("token=")[2])
    page.get_by_role("button", name="Open").click()
    expect(Screen(page).points).to_have_count(3)
