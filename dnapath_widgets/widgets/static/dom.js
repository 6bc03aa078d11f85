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
  try {
    model.send({ action, arguments: values });
  } catch {
    // The kernel has died, which the alert reports.
  }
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

/** Wait for the answer to a request, and for any bytes that come before it. Null if it failed. */
function answerTo(model, request) {
  const chunks = [];
  return new Promise((resolve) => {
    model.on("msg:custom", function listen(message, buffers) {
      if (message.request !== request) return;
      chunks.push(...(buffers ?? []));
      if (message.more) return;
      model.off("msg:custom", listen);
      resolve(message.failed ? null : { answer: message.answer, chunks });
    });
  });
}

/** Call one of the Python widget's `actions`, and wait for what it returns. */
function ask(model, action, values = [], buffers = []) {
  const request = uniqueId();
  model.send({ action, arguments: values, request }, undefined, buffers);
  return answerTo(model, request);
}

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function download(model, ...values) {
  const request = uniqueId();
  act(model, "send_file", request, ...values);
  const file = await answerTo(model, request);
  if (file) save(new Blob(file.chunks), file.answer);
}

/** Show on a button that its work is under way. */
async function busyWith(button, work) {
  button.setAttribute("aria-busy", true);
  try {
    await work();
  } finally {
    button.removeAttribute("aria-busy");
  }
}

/** A button, and a panel that it opens above all else, so that no frame cuts it off. */
function popover(label, help, ...content) {
  const panel = element("div", { class: "dp-popover", popover: "", id: uniqueId() }, ...content);
  const button = element("button", { title: help, popovertarget: panel.id }, label);
  panel.addEventListener("beforetoggle", () => {
    const { top, bottom, right } = button.getBoundingClientRect();
    const below = top < innerHeight / 2;
    const [above, beneath] = [`${innerHeight - top + 4}px`, `${bottom + 4}px`];
    const fromRight = `${Math.min(innerWidth - right, innerWidth - 320)}px`;
    panel.style.inset = below ? `${beneath} ${fromRight} auto auto` : `auto ${fromRight} ${above} auto`;
  });
  return [button, panel];
}

/** A menu whose items are `[name, explanation, work]`. */
function menu(label, help, items) {
  const item = ([name, explanation, work]) => {
    const onclick = () => {
      panel.hidePopover();
      busyWith(button, work);
    };
    return element("button", { onclick }, name, element("small", {}, explanation));
  };
  const [button, panel] = popover(label, help, ...items.map(item));
  return element("span", { class: "dp-menu" }, button, panel);
}

