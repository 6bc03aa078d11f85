// Feeds ipycytoscape's canvas with a scene.

const MARGIN = { x: 46, top: 26, bottom: 34 };
const SHAPES = { circle: "ellipse", square: "rectangle", "triangle-up": "triangle" };
const ROOMY = 6000; // Square pixels a gene, below which the drawing shrinks.

function styles({ ink, muted, paper, accent, font }, scale) {
  const size = (node) => scale * node.data("size");
  const halo = { "underlay-color": accent, "underlay-opacity": 0.35, "underlay-padding": 6 };
  return Object.entries({
    node: {
      width: size,
      height: size,
      shape: (node) => SHAPES[node.data("shape")] ?? node.data("shape"),
      "background-color": "data(colour)",
      label: "data(label)",
      color: ink,
      "font-family": font,
      "font-size": Math.max(9, 11 * scale),
      "text-valign": "bottom",
      "text-margin-y": 3,
      "text-outline-color": paper,
      "text-outline-width": 2,
      "text-events": "yes",
      "text-wrap": "ellipsis",
      "text-max-width": 110,
    },
    "node[!linked][!rewired]": { "background-opacity": 0.45, color: muted },
    "node[?rewired]": { "border-color": ink, "border-width": 3, "font-weight": "bold" },
    edge: { width: (edge) => scale * edge.data("width"), "line-color": "data(colour)" },
    "edge[?dashed]": { "line-style": "dashed", "line-dash-pattern": [13, 4] },
    "edge[?dotted]": { "line-style": "dashed", "line-dash-pattern": [2, 6] },
    "edge[!significant]": { opacity: 0.4 },
    "node.faded": { opacity: 0.35 },
    "edge.faded": { opacity: 0.13 },
    ".chosen": halo,
    "node.chosen": { "underlay-shape": "ellipse" },
    ":active": { "overlay-opacity": 0 },
    core: { "active-bg-opacity": 0 },
  }).map(([selector, style]) => ({ selector, style }));
}

function elements({ panels = [], colours }) {
  const colourOf = new Map(colours);
  return panels.flatMap(({ nodes, links }, panel) => {
    const id = (...genes) => JSON.stringify([panel, ...genes]);
    const wrap = (item, more) => ({
      data: { ...item, panel, colour: colourOf.get(item.group), ...more },
    });
    const edge = (link, [first, second] = link.genes) =>
      wrap(link, { id: id(first, second), source: id(first), target: id(second) });
    return [...nodes.map((node) => wrap(node, { id: id(node.gene) })), ...links.map((link) => edge(link))];
  });
}

/** Stretch the layout over each panel, so that labels keep their size in any shape of it. */
function fit(cy, el) {
  const pitch = cy.width() / (1 + Math.max(0, ...cy.nodes().map((node) => node.data("panel"))));
  const width = pitch - 2 * MARGIN.x;
  const height = cy.height() - MARGIN.top - MARGIN.bottom;
  if (width <= 0 || height <= 0) return;
  const room = (width * height) / Math.max(cy.nodes("[panel = 0]").length, 1);
  cy.style(styles(theme(el), Math.min(1.2, Math.max(0.6, Math.sqrt(room / ROOMY)))));
  cy.viewport({ zoom: 1, pan: { x: MARGIN.x, y: MARGIN.top } });
  cy.nodes().positions((node) => ({
    x: pitch * node.data("panel") + (width * (1 + node.data("x"))) / 2,
    y: (height * (1 - node.data("y"))) / 2,
  }));
}

function highlight(cy, { gene, edge }) {
  cy.elements().removeClass("chosen faded");
  if (!gene && !edge) return;
  const ends = cy.nodes().filter((node) => (edge ?? [gene]).includes(node.data("gene")));
  const chosen = edge ? ends.edgesWith(ends) : ends;
  chosen.addClass("chosen");
  cy.elements().not(chosen).not(edge ? ends : ends.closedNeighborhood()).addClass("faded");
}

/** Wait for ipycytoscape to start Cytoscape, which registers itself on its container. */
async function findCanvas(el, signal) {
  while (!signal.aborted) {
    const cy = el.parentElement?.querySelector(".dp-canvas")?._cyreg?.cy;
    if (cy) return cy;
    await new Promise(requestAnimationFrame);
  }
}

function describeOnHover(cy, tip) {
  cy.on("mouseover", "node, edge", ({ target, renderedPosition: { x, y } }) => {
    const canvas = cy.container();
    tip.textContent = target.data("description");
    tip.hidden = false;
    const left = Math.max(0, Math.min(x + 12, cy.width() - tip.offsetWidth));
    const top = y > cy.height() / 2 ? y - tip.offsetHeight - 14 : y + 14;
    tip.style.translate = `${canvas.offsetLeft + left}px ${canvas.offsetTop + top}px`;
    canvas.style.cursor = "pointer";
  });
  cy.on("mouseout remove", () => {
    tip.hidden = true;
    cy.container().style.cursor = "";
  });
}

async function feedCanvas({ model, el, signal }, tip) {
  const cy = await findCanvas(el, signal);
  if (!cy) return;
  const canvas = cy.container();
  canvas.setAttribute("role", "img");
  let drawn;
  follow(model, ["scene"], () => {
    const scene = model.get("scene");
    const wanted = elements(scene);
    // A mere selection leaves the genes where the user has dragged them.
    if (JSON.stringify(wanted) !== drawn) {
      drawn = JSON.stringify(wanted);
      cy.batch(() => {
        cy.elements().remove();
        cy.add(wanted);
      });
      fit(cy, el);
    }
    cy.batch(() => highlight(cy, scene));
    canvas.setAttribute("aria-label", `Network of ${scene.title ?? "no pathway"}`);
  });
  cy.on("tap", (event) => event.target === cy && act(model, "clear"));
  describeOnHover(cy, tip);
  // Cytoscape remembers where it is on the page, and notebooks move it without notice.
  canvas.addEventListener("pointerenter", () => cy.resize(), { signal });
  onResize(canvas, signal, () => fit(cy.resize(), el));
  onThemeChange(signal, () => fit(cy, el));
}

