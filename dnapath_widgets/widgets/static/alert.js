const STOPPED =
  "Python has stopped, perhaps for lack of memory, so this page no longer responds. Reload it, " +
  "or in a notebook run the cell again.";
const CUT_OFF =
  "The connection to Python is lost, so this page does not respond. If it does not come back, " +
  "check that the server is running, and reload.";

/** Report what the kernel cannot: that it has died, or is out of reach. */
function watchKernel(kernel, signal, report) {
  let stopped = false;
  function check() {
    stopped ||= /dead|restarting/.test(kernel.status);
    report(stopped ? STOPPED : kernel.connectionStatus === "connected" ? "" : CUT_OFF);
  }
  for (const changed of [kernel.statusChanged, kernel.connectionStatusChanged]) {
    changed.connect(check);
    signal.addEventListener("abort", () => changed.disconnect(check));
  }
}

function render({ model, el, signal }) {
  const dismiss = element("button", { onclick: () => act(model, "dismiss") }, "Dismiss");
  let outage = "";
  function draw() {
    const message = outage || model.get("message");
    el.replaceChildren(...(message ? [element("p", { role: "alert" }, message), dismiss] : []));
    dismiss.hidden = Boolean(outage);
  }
  follow(model, ["message"], draw);
  const kernel = model.widget_manager?.kernel;
  if (!kernel) return;
  watchKernel(kernel, signal, (found) => {
    if (found === outage) return;
    outage = found;
    draw();
  });
}

export default { render };
