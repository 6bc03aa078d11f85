const NO_DETAIL = {
  caption: "To stay small, this report leaves out this pathway's genes and edges.",
  url: "",
  ...{ colours: [], keys: [], nodes: [], links: [], genes: [], edges: [], edgeCount: 0 },
};

async function unpack(id) {
  const packed = atob(document.getElementById(id).text);
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

const asRows = (rows) => rows.map(([key, mark, ...cells]) => ({ key, mark, cells }));
const panel = (id) => document.getElementById(id);

const data = JSON.parse(await unpack("data"));
const details = new Map(data.details);
let selected = {};
let ringPathway = () => {};

function holdsGene({ key: [pathway] }, text) {
  const isNamed = ([[gene], , label]) => [gene, label].some((name) => name.toLowerCase() === text);
  return details.get(pathway)?.genes.some(isNamed);
}

const table = (id, title, options) =>
  new Table(panel(id), { title, prompt: "Search", columns: data.columns[id], ...options });
const pathways = table("pathways", "Pathways", {
  prompt: "Search by name or gene",
  onSelect: ([pathway]) => select({ pathway }),
  alsoMatches: holdsGene,
});
const genes = table("genes", "Genes", { onSelect: ([gene]) => select({ gene }) });
const edges = table("edges", "Edges", {
  onSelect: (edge) => select({ gene: selected.gene, edge }),
});
const network = new Network(panel("network"), select);

function listEdges(detail, gene) {
  const rows = asRows(detail.edges).filter(({ key }) => gene === undefined || key.includes(gene));
  const label = detail.genes.find(([[name]]) => name === gene)?.[2];
  const [kept, all] = [detail.edges.length, detail.edgeCount].map((n) => n.toLocaleString("en"));
  const limit = kept === all ? "" : ` (the report has the strongest ${kept} of ${all})`;
  edges.list(rows, (label === undefined ? "" : ` with ${label}`) + limit);
}

/** Every view reports a choice here, and is redrawn from here. */
function select({ pathway = selected.pathway, gene, edge }) {
  const before = selected;
  const detail = details.get(pathway) ?? NO_DETAIL;
  selected = { pathway, gene, edge };
  if (pathway !== before.pathway) {
    pathways.mark(({ key }) => key[0] === pathway);
    genes.list(asRows(detail.genes));
    ringPathway(pathway);
  }
  if (pathway !== before.pathway || gene !== before.gene) listEdges(detail, gene);
  genes.mark(({ key }) => (gene === undefined ? (edge ?? []) : [gene]).includes(key[0]));
  edges.mark(({ key }) => sameEdge(edge, key));
  network.show(pathway, detail, selected);
}

panel("loading").remove();
if (data.pathways.length) {
  document.querySelector("main").hidden = false;
  pathways.list(asRows(data.pathways));
  select({ pathway: pathways.rows[0].key[0] });

  document.head.append(html("script", { text: await unpack("plotly") }));
  const plot = panel("overview").querySelector(".canvas > div");
  ringPathway = await drawOverview(plot, data.overview, (pathway) => select({ pathway }));
  ringPathway(selected.pathway);
}
