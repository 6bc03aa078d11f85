const MARGIN = { x: 48, top: 22, bottom: 36 };
const ROOMY = 6000; // Square pixels a gene, below which the drawing shrinks.

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Each shape's number of corners, and the turn of its first from the top. */
const POLYGONS = {
  square: [4, 1 / 8],
  diamond: [4, 0],
  "triangle-up": [3, 0],
  pentagon: [5, 0],
  hexagon: [6, 0],
};

function symbol(name, [cx, cy], r) {
  if (!(name in POLYGONS)) return shape("circle", { cx, cy, r, class: "symbol" });
  const [corners, turn] = POLYGONS[name];
  const points = Array.from({ length: corners }, (_, corner) => {
    const angle = 2 * Math.PI * (turn + corner / corners);
    return [cx + 1.2 * r * Math.sin(angle), cy - 1.2 * r * Math.cos(angle)];
  });
  return shape("polygon", { points: points.join(" "), class: "symbol" });
}

function legendLine({ mark, text, help }, colour = "currentColor") {
  const attributes = { class: `key ${mark}`, color: colour, viewBox: "0 0 18 12" };
  const isLine = ["pale", "dashed", "dotted"].includes(mark);
  const drawn = isLine ? shape("path", { d: "M0 6h18" }) : symbol(mark, [11, 6], 5);
  return html("li", { title: help }, mark && shape("svg", attributes, drawn), text);
}

const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
const sameEdge = (first, second) => first?.[0] === second[0] && first[1] === second[1];

/** Draws the nodes and links that Python has laid out, stretched over the panel. */
class Network {
  constructor(panel, onSelect) {
    this.part = (selector) => panel.querySelector(selector);
    this.onSelect = onSelect;
    this.part("svg").onclick = (event) => event.target === event.currentTarget && onSelect({});
    new ResizeObserver(() => this.draw()).observe(this.part(".canvas"));
  }

  show(pathway, detail, selection) {
    Object.assign(this, { detail, selection });
    this.part("h2").textContent = this.part("h2").title = pathway;
    this.part("svg").ariaLabel = `Network of ${pathway}`;
    Object.assign(this.part("a"), { href: detail.url, hidden: !detail.url });
    const { gene, edge } = selection;
    this.isDrawn = edge
      ? detail.links.some((link) => sameEdge(edge, link.genes))
      : detail.nodes.some((node) => node.gene === gene);
    const missing = (edge ?? gene) !== undefined && !this.isDrawn;
    this.part(".caption").textContent =
      detail.caption + (missing ? ` The selected ${edge ? "edge" : "gene"} is not drawn.` : "");
    const colourOf = new Map(detail.colours);
    this.part(".legend").replaceChildren(
      ...detail.keys.map((key) => legendLine(key, colourOf.get(key.group))),
    );
    this.draw();
  }

  draw() {
    if (!this.detail) return;
    const { nodes, links, colours } = this.detail;
    const { gene, edge } = this.isDrawn ? this.selection : {};
    const { clientWidth, clientHeight } = this.part(".canvas");
    const [width, height] = [clientWidth - 2 * MARGIN.x, clientHeight - MARGIN.top - MARGIN.bottom];
    if (width <= 0 || height <= 0) return;
    const scale = Math.min(1.2, Math.max(0.6, Math.sqrt((width * height) / nodes.length / ROOMY)));
    const colourOf = new Map(colours);
    const spots = new Map(
      nodes.map(({ gene, x, y }) => [
        gene,
        [MARGIN.x + (width * (1 + x)) / 2, MARGIN.top + (height * (1 - y)) / 2],
      ]),
    );
    const isNear = (link) => (edge ? sameEdge(edge, link.genes) : link.genes.includes(gene));
    const near = new Set([gene, ...links.filter(isNear).flatMap((link) => link.genes)]);
    const mark = (item, flags, selection, ...shapes) => {
      const attributes = { class: classes(flags), color: colourOf.get(item.group) };
      const group = shape("g", attributes, shape("title", {}, item.description), ...shapes);
      group.onclick = () => this.onSelect(selection);
      return group;
    };

    const lines = links.map((link) => {
      const d = `M${spots.get(link.genes[0])}L${spots.get(link.genes[1])}`;
      const flags = { link: true, pale: !link.significant, dashed: link.dashed, dotted: link.dotted };
      return mark(
        link,
        { ...flags, chosen: sameEdge(edge, link.genes), faded: this.isDrawn && !isNear(link) },
        { gene: link.genes.includes(gene) ? gene : undefined, edge: link.genes },
        shape("path", { d, class: "halo", "stroke-width": scale * link.width + 8 }),
        shape("path", { d, "stroke-width": scale * link.width }),
      );
    });
    const genes = nodes.map((node) => {
      const [[cx, cy], r] = [spots.get(node.gene), (scale * node.size) / 2];
      const flags = { node: true, rewired: node.rewired, pale: !node.linked && !node.rewired };
      return mark(
        node,
        { ...flags, chosen: node.gene === gene, faded: this.isDrawn && !near.has(node.gene) },
        { gene: node.gene },
        shape("circle", { cx, cy, r: r + 6, class: "halo" }),
        symbol(node.shape, [cx, cy], r),
        shape("text", { x: cx, y: cy + r + 13, "font-size": Math.max(9, 11 * scale) }, node.label),
      );
    });
    this.part("svg").replaceChildren(...lines, ...genes);
  }
}
