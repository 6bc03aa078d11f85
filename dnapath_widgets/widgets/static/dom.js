// Helpers that are put before every widget's script.

/** Build an element. Strings among the children become text, never markup. */
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

/** Call one of the Python widget's `actions`. */
function act(model, action, ...values) {
  model.send({ action, arguments: values });
}

/** Draw now, and again whenever one of the traits changes. */
function follow(model, traits, draw) {
  for (const trait of traits) model.on(`change:${trait}`, draw);
  draw();
}

function uniqueId() {
  return `dp-${Math.random().toString(36).slice(2)}`;
}

function swatch(colour) {
  return element("i", { class: "dp-swatch", style: colour && `background: ${colour}` });
}

function onResize(node, signal, callback) {
  const observer = new ResizeObserver(callback);
  observer.observe(node);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** A theme is a stylesheet, which arrives some time after Jupyter has announced it. */
function onThemeChange(signal, callback) {
  const onLoad = ({ target }) => target instanceof HTMLLinkElement && callback();
  document.addEventListener("load", onLoad, { capture: true, signal });
}

/** Read the page's theme, for canvases and plots, which CSS does not reach. */
function theme(node) {
  const style = getComputedStyle(node);
  const read = (name) => style.getPropertyValue(`--dp-${name}`).trim();
  const [ink, muted, paper, line, accent] = ["ink", "muted", "paper", "line", "accent"].map(read);
  return { ink, muted, paper, line, accent, font: style.fontFamily };
}

