"""The explorer as a user meets it: real elements, and a real mouse on the canvases."""

from playwright.sync_api import expect

CYTOSCAPE = "canvas._cyreg.cy"


class Screen:
    def __init__(self, page, root=None):
        self.page = page
        self.root = root or page.locator(".dp-explorer")
        self.canvas = self.root.locator(".dp-canvas")
        self.title = self.root.locator(".dp-network h2")
        self.summary = self.root.locator(".dp-summary")
        self.points = self.root.locator(".dp-overview:visible .scatterlayer .point")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def open_tab(self, name):
        self.root.get_by_role("tab", name=name, exact=True).click()

    def download(self, *buttons):
        """Click one button after the other, and return the file that then arrives."""
        with self.page.expect_download() as download:
            for button in buttons:
                button.click()
        return download.value

    def export(self, name):
        return self.download(self.button("Export"), self.root.get_by_role("button", name=name))

    def rows(self, table):
        return self.root.get_by_role("grid", name=table).locator("tbody tr")

    def selected(self, table):
        """The names in a table's selected rows."""
        return self.root.get_by_role("grid", name=table).locator("[aria-selected=true] .dp-name")

    def ask_network(self, expression):
        return self.canvas.evaluate(f"canvas => {{ const cy = {CYTOSCAPE}; return {expression} }}")

    def expect_network(self, pathway):
        expect(self.canvas).to_have_attribute("aria-label", f"Network of {pathway}")

    def expect_chosen(self, name):
        """Wait until the network highlights a gene or an edge, or with None, nothing."""
        self.page.wait_for_function(
            f"""([canvas, name]) => {{
                const data = {CYTOSCAPE}.$(".chosen").data();
                return JSON.stringify(data?.gene ?? data?.genes ?? null) === JSON.stringify(name);
            }}""",
            arg=[self.canvas.element_handle(), name],
        )

    def click_node(self):
        """Click the first gene, and return it."""
        gene, position = self.ask_network(
            "[cy.nodes()[0].data('gene'), cy.nodes()[0].renderedPosition()]"
        )
        self.canvas.click(position=position)
        return gene

    def click_edge(self):
        """Click the edge whose middle is farthest from all else, and return its genes."""
        genes, position = self.ask_network(
            """cy.edges().map(edge => {
                const { x, y } = edge.renderedMidpoint();
                const others = [
                    ...cy.nodes().map(node => node.renderedPosition()),
                    ...cy.edges().not(edge).map(other => other.renderedMidpoint()),
                ];
                const room = Math.min(...others.map(at => Math.hypot(at.x - x, at.y - y)));
                return [room, edge.data("genes"), { x, y }];
            }).sort((a, b) => b[0] - a[0])[0].slice(1)"""
        )
        self.canvas.click(position=position)
        return genes

    def click_point(self):
        """Click the overview's rightmost point but the selected one, and return its pathway."""
        self.open_tab("Overview")
        expect(self.root.locator(".dp-overview:visible .xtitle")).to_have_text("Rewiring score")
        expect(self.points.first).to_be_visible()
        pathway, x, y = self.points.evaluate_all(
            """(points, selected) => points.map(point => {
                const { x, y, width, height } = point.getBoundingClientRect();
                return [point.__data__.data, x + width / 2, y + height / 2];
            }).filter(([name]) => name !== selected).sort((a, b) => b[1] - a[1])[0]""",
            self.title.text_content(),
        )
        self.page.mouse.move(x, y, steps=3)
        expect(self.root.locator(".hovertext")).to_contain_text(pathway.split()[0])
        self.page.mouse.click(x, y)
        return pathway
