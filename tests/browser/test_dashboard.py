import os
import re
import time
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

import dnapath_widgets as dw
from tests.browser.conftest import PATIENCE_MS
from tests.browser.screen import Screen
from tests.lab.server import dashboard, running
from tests.pl import results

# Halts the page while its first widget loads, for longer than anywidget would wait.
BUSY_ONCE = """{
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = create;
        for (const start = performance.now(); performance.now() - start < 2100; );
        return create(blob);
    };
}"""


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture(scope="module")
def server(scratch):
    with dashboard("--no-browser", env=os.environ | {"TMPDIR": str(scratch)}) as server:
        yield server


@pytest.fixture(scope="module")
def saved_result(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "it's mine.dnapath"
    results.planted((results.MARKUP, "b", "c")).save(path)
    with dashboard(str(path), "--no-browser") as server:
        yield server


def test_the_example_from_run_to_linked_views_and_cancel(server, page, tmp_path):
    page.goto(server.address)
    screen, status = Screen(page), page.locator(".dp-runner")
    expect(page.locator(".dp-pca .scatterlayer .point")).to_have_count(128)
    expect(status).to_contain_text(re.compile(r"1,\d{3} pathways match"))
    expect(page.get_by_role("group", name="Groups to compare")).to_contain_text("T33 samples")
    page.get_by_label("Search", exact=True).fill("interleukin")
    expect(status).to_contain_text(re.compile(r"^\d\d pathways match"))
    screen.button("Run").dblclick()
    expect(screen.summary).to_contain_text("between B (95) and T (33)")
    expect(screen.button("Run")).to_be_hidden()

    with page.expect_event("dialog"):  # It asks first, and staying keeps the result.
        page.evaluate("location.reload()")
    screen.export("Result file").save_as(tmp_path / "saved.dnapath")
    expect(page.locator(".dp-unsaved")).to_have_count(0)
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
    expect(page.locator(".dp-samples .scatterlayer .point")).to_have_count(128)
    page.get_by_label("Adjusted", exact=True).click()
    expect(page.locator(".dp-samples .xtitle")).to_have_text(f"{edge[0]} (adjusted)")

    screen.button("Notes and code").click()
    screen.open_tab("Python code")
    expect(page.get_by_label("Python code")).to_contain_text(f"{edge}, adjusted=True)")
    made = {}
    exec(page.get_by_label("Python code").text_content(), made)
    pd.testing.assert_frame_equal(made["result"].pathways, result.pathways)
    screen.button("Notes and code").click()

    pathway = screen.click_point()
    expect(screen.selected("Pathways")).to_have_text([pathway])
    screen.expect_network(pathway)
    expect(page.locator(".modebar-btn")).to_have_count(0)  # One of them would upload the figure.

    screen.button("Set-up").click()
    page.get_by_text("More options").click()
    page.get_by_label("n_permutations").fill("many")
    expect(status).to_contain_text("n_permutations must be a whole number")
    expect(screen.button("Run")).to_be_disabled()
    page.get_by_label("n_permutations").fill("1000000")
    page.get_by_label("Search", exact=True).fill("")
    screen.button("Run").click()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"\d"))
    expect(page.locator(".dp-unsaved")).to_have_count(1)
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
    expect(screen.points).to_have_count(3 + len(result.background.sets))
    assert page.evaluate(
        "[...document.querySelectorAll('html, body, .dp-stage, .dp-pathways .dp-rows')].every("
        "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight)"
    )
    expect(screen.rows("Pathways").first.locator("[data-found]")).to_have_count(2)
    screen.open_tab("Background")
    expect(page.locator(".dp-background")).to_contain_text("random gene sets")
    screen.open_tab("All genes")
    page.get_by_label("Search all genes").fill("g99")
    expect(screen.rows("All genes")).to_have_count(1)
    screen.rows("All genes").click()
    expect(page.locator(".dp-all-genes footer")).to_contain_text("g99 is in no tested pathway")
    screen.open_tab("Pathways")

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
    expect(page.locator(".dp-network .dp-caption")).to_contain_text("the strongest 1 of 496")
    screen.button("Notes and code").click()
    expect(page.get_by_text(result.notes[-1])).to_be_visible()
    screen.open_tab("Python code")
    expect(page.get_by_label("Python code")).to_contain_text("""dw.load("it's mine.dnapath")""")

    process = saved_result.kernel_of(page)
    page.reload()
    screen.expect_network(names[0])
    assert running([process]) == []


def test_views_and_downloads_for_a_visitor_who_logs_in_until_python_dies(page, saved_result):
    page.add_init_script(BUSY_ONCE)
    page.goto(saved_result.origin)
    expect(page.get_by_label("Token")).to_be_visible()
    expect(page.locator(".dp-explorer")).to_have_count(0)
    page.get_by_label("Token").fill(saved_result.address.partition("token=")[2])
    page.get_by_role("button", name="Open").click()
    screen, network = Screen(page), page.locator(".dp-network")
    screen.open_tab("Overview")
    expect(screen.points).to_have_count(3)

    screen.button("Both").click()
    expect(page.locator(".dp-panel-titles span")).to_have_text([results.MARKUP, "b"])
    assert screen.ask_network("cy.nodes().length") == 16
    saving = network.get_by_role("button", name="Save")
    svg = screen.download(saving, network.get_by_role("button", name="SVG"))
    assert svg.suggested_filename == "Planted.svg"
    assert {"g00", results.MARKUP} <= set(ElementTree.parse(svg.path()).getroot().itertext())

    screen.open_tab("Heat maps")
    heatmaps = page.locator(".dp-heatmaps")
    expect(heatmaps.locator(".hm image")).to_have_count(3)
    genes = heatmaps.locator(".ytick").all_text_contents()
    area = heatmaps.locator(".nsewdrag").first.bounding_box()
    page.mouse.click(area["x"] + area["width"] * 15 / 16, area["y"] + area["height"] / 16)
    expect(screen.selected("Edges")).to_have_text(sorted([genes[0], genes[7]]))
    saving = heatmaps.get_by_role("button", name="Save")
    png = screen.download(saving, heatmaps.get_by_role("button", name="PNG"))
    assert png.path().read_bytes().startswith(b"\x89PNG")

    edges = page.locator(".dp-edges")
    edges.get_by_role("button", name="Filter").click()
    edges.get_by_label("FDR at most").press_sequentially("0.05")
    expect(screen.rows("Edges")).to_have_count(1)
    expect(edges.get_by_role("button", name="Filter (1)")).to_be_visible()
    table = pd.read_csv(screen.download(edges.get_by_role("button", name="CSV")).path())
    assert table[["Gene 1", "Gene 2"]].to_numpy().tolist() == [["g00", "g01"]]
    expect(screen.root.locator("img")).to_have_count(0)

    saved_result.kernel_of(page).kill()
    expect(page.get_by_role("alert")).to_contain_text("Python has stopped")


def test_an_upload_is_private_to_its_visitor_and_goes_with_a_tab_closed_in_mid_run(
    server, scratch, browser, page, tmp_path
):
    cohort = results.cohort((results.MARKUP, "b")).rename({"s000": results.MARKUP})
    # More than a websocket's message can hold.
    padding = [cohort[results.GENES].add_prefix(f"copy{number}") for number in range(14)]
    pd.concat([cohort[results.GENES], *padding], axis=1).T.to_csv(values := tmp_path / "mine.csv")
    sheet = tmp_path / f"{results.MARKUP}.csv"
    cohort["side"].rename(results.MARKUP).to_csv(sheet, index_label="sample")
    assert values.stat().st_size > 11 * 2**20

    tab = browser.new_page()
    tab.set_default_timeout(PATIENCE_MS)
    tab.goto(server.address)
    screen, status = Screen(tab), tab.locator(".dp-runner")
    tab.get_by_label("Data set").select_option("Upload files")
    expect(status).to_contain_text("Choose an expression file")
    for label, path in {"Expression files": values, "Sample sheet": sheet}.items():
        with tab.expect_file_chooser() as chooser:
            tab.get_by_role("button", name=label).click()
        chooser.value.set_files(path)
    groups = tab.get_by_role("group", name="Groups to compare")
    expect(groups).to_contain_text(f"{results.MARKUP}200 samples")
    expect(tab.get_by_label("Column", exact=True)).to_contain_text(results.MARKUP)
    expect(tab.get_by_role("button", name="Sample sheet")).to_contain_text(sheet.name)
    expect(tab.locator(".dp-detected th").nth(1)).to_have_text(results.MARKUP)
    expect(tab.locator(".dp-pca .legendtext").first).to_have_text(results.MARKUP)
    expect(screen.root.locator("img")).to_have_count(0)
    expect(tab.locator(".dp-detected")).to_contain_text("400 samples, 1,800 genes")
    (copy,) = scratch.rglob("mine.csv")
    assert copy.read_bytes() == values.read_bytes()

    tab.get_by_label("From", exact=True).select_option("Paste a gene list")
    tab.get_by_label("Gene list").fill(" ".join(results.GENES))
    tab.get_by_text("More options").click()
    tab.get_by_label("n_permutations").fill("10000000")
    expect(status).to_contain_text("1 pathway matches")
    page.goto(server.address)
    expect(page.locator(".dp-detected")).to_contain_text("128 samples, 8,466 genes")
    screen.button("Run").click()
    expect(tab.get_by_label("Progress of the run")).to_have_attribute("value", re.compile(r"\d"))
    expect(page.get_by_role("button", name="Run")).to_be_visible()

    kernel = server.kernel_of(tab)
    tab.close()
    assert running([kernel]) == []
    deadline = time.monotonic() + 10
    while copy.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
