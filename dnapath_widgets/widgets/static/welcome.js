const LEVELS = [
  ["Pathways", "Which ones have genes that work together differently in your groups."],
  ["Genes", "Which genes changed their partners, whether or not their expression changed."],
  ["Edges", "Which links between two genes were gained, lost or flipped."],
];

function render({ el }) {
  const levels = LEVELS.map(([name, meaning]) =>
    element("li", {}, element("strong", {}, name), meaning),
  );
  el.replaceChildren(
    element("h2", {}, "Which pathways are wired differently?"),
    element("p", {}, "Choose the groups to compare in the set-up, then press Run. You will see:"),
    element("ul", {}, ...levels),
  );
}

export default { render };
