"""The HTML report, opened from disk with the network cut off."""

import pytest
from playwright.sync_api import expect

import dnapath_widgets as dw
from tests.exports import cases
from tests.pl import results


class Report:
    def __init__(self, page, result, path):
        result.export(path)
        page.goto(path.as_uri())
        self.page = page
        self.title = page.locator("#network h2")
        self.points = page.locator("#overview .scatterlayer .point")
        expect(page.locator("#overview .shapelayer path")).to_have_count(1)

    def rows(self, table):
        return self.page.get_by_role("grid", name=table).locator("tbody tr")

    def selected(self, table):
        return self.page.get_by_role("grid", name=table).locator("[aria-selected=true]")

    def node(self, label):
        return self.page.locator(".node", has=self.page.get_by_text(label, exact=True))

    def click(self, locator):
        """Click the middle of a shape with the mouse, whatever lies over it."""
        box = locator.bounding_box()
        at = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(*at, steps=3)
        self.page.mouse.click(*at)


@pytest.fixture
def report(browser, tmp_path):
    """Opens a result's report, and fails the test if that logs an error or asks for anything."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, offline=True)
    page, path, faults = context.new_page(), tmp_path / "report.html", []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: faults.append(request.url))
    yield lambda result: Report(page, result, path)
    context.close()
    assert faults == [path.as_uri()]


def test_the_tables_the_network_and_the_overview_are_linked(report):
    result = results.planted()
    shown = report(result)
    page = shown.page
    expect(shown.title).to_have_text("Planted")
    expect(shown.rows("Edges").first).to_contain_text("g00g01")
    expect(page.locator(".link:not(.pale)")).to_have_count(1)
    expect(page.locator("#edges .found")).to_have_count(1)
    expect(shown.rows("Pathways").first.locator(".found")).to_have_count(2)
    expect(page.locator("#top-genes td").first).to_have_text(result.gene_summary.index[0])

    shown.click(page.locator(".link:not(.pale)"))
    expect(shown.selected("Edges")).to_contain_text("g00g01")
    expect(shown.selected("Genes")).to_have_count(2)
    shown.node("g02").locator(".symbol").click()
    expect(shown.selected("Genes")).to_contain_text("g02")
    expect(shown.rows("Edges")).to_have_count(7)
    page.locator("#network svg[role=img]").click(position={"x": 3, "y": 3})
    expect(shown.rows("Edges")).to_have_count(28)

    page.get_by_label("Search pathways").fill("G17")
    expect(shown.rows("Pathways")).to_have_count(1)
    shown.rows("Pathways").click()
    expect(shown.title).to_have_text("Quiet")
    page.locator("#edges").get_by_label("Next page").click()
    expect(page.locator("#edges footer")).to_contain_text("101–200 of 496")
    heading = page.locator("#edges").get_by_role("button", name="right")
    for top in (result.edges("Quiet").nlargest, result.edges("Quiet").nsmallest):
        heading.click()
        expect(shown.rows("Edges").first).to_contain_text(
            "".join(top(1, "assoc2").iloc[0][["gene1", "gene2"]])
        )

    page.get_by_label("Search pathways").fill("")
    point = shown.points.last
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("Planted")
    shown.click(point)
    expect(shown.selected("Pathways")).to_contain_text("Planted")
    page.get_by_role("grid", name="Pathways").press("ArrowDown")
    expect(shown.title).to_have_text(result.pathways.index[1])
    assert page.locator(".modebar-btn").count() == 2  # To save and to reset: none to upload.
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_names_stay_text(report):
    result = cases.with_own_column("<img src=x>")
    shown = report(result)
    shown.rows("Pathways").filter(has_text="calc").click()
    expect(shown.title).to_have_text(cases.PATHWAY)
    assert sorted(shown.page.locator(".node text").all_text_contents()) == sorted(cases.NAMES)
    shown.rows("Genes").filter(has_text="__proto__").click()
    expect(shown.page.locator(".node.chosen text")).to_have_text("__proto__")
    expect(shown.page.locator("#summary")).to_have_text(result.summary())
    expect(shown.page).to_have_title(f"dnapath: {' and '.join(cases.GROUPS)}")
    expect(shown.page.locator("#edges th").last).to_have_text("<img src=x>")
    expect(shown.page.locator(".parameters")).to_contain_text(cases.COLUMN)
    expect(shown.page.locator("img, b")).to_have_count(0)

    # The report's page has plotly.js, and so can draw the other figures.
    def drawn(figure, selector):
        draw = """async (json) => {
            document.body.innerHTML = "<div></div>";
            await Plotly.newPlot(document.body.firstChild, JSON.parse(json));
        }"""
        shown.page.evaluate(draw, figure.to_json())
        return shown.page.locator(selector).all_text_contents()

    network = dw.pl.network(result, cases.PATHWAY, view="both")
    texts = {*cases.NAMES, *cases.GROUPS, cases.PATHWAY}
    assert texts <= set(drawn(network, "text"))
    assert sorted(drawn(dw.pl.heatmaps(result, cases.PATHWAY), ".ytick")) == sorted(cases.NAMES)
    genes = ("{{ 7 * 7 }} %{x}", "_x0041_ &amp; $x$")
    axes = drawn(dw.pl.edge(result, cases.PATHWAY, genes), ".xtitle, .ytitle")
    assert set(axes) == {f"{gene} (log expression)" for gene in genes}
