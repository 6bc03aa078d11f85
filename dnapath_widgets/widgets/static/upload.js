/** Send files in pieces, each after the last was taken, so that none piles up on the way. */
async function sendFiles(model, files, report) {
  const begun = await ask(model, "begin", [files.map(({ name, size }) => [name, size])]);
  if (!begun) return;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let sent = 0;
  for (const [position, file] of files.entries()) {
    for (let start = 0; start < file.size; start += begun.answer) {
      // If the file has gone, the kernel says at the end that it is not whole.
      const piece = await file.slice(start, start + begun.answer).arrayBuffer().catch(() => null);
      if (!piece) break;
      sent += piece.byteLength;
      if (!(await ask(model, "append", [position], [piece]))) return;
      report(sent / total);
    }
  }
  await ask(model, "finish");
}

function render({ model, el }) {
  const [label, multiple] = [model.get("label"), model.get("multiple")];
  const input = element("input", { type: "file", hidden: "", "aria-label": label });
  input.multiple = multiple;
  const status = element("small");
  const choose = element("button", { title: model.get("help"), onclick: () => input.click() }, label, status);
  const clear = element("button", { "aria-label": "Remove", onclick: () => act(model, "clear") }, "×");
  const bar = element("progress", { hidden: "", "aria-label": "Progress of the upload" });
  el.replaceChildren(input, choose, clear, bar);

  function draw() {
    const names = model.get("names");
    status.textContent = bar.hidden
      ? names.join(", ") || "Choose, or drop here"
      : `Uploading… ${Math.floor(100 * bar.value)}%`;
    clear.hidden = !names.length;
    el.classList.toggle("dp-filled", names.length > 0);
  }

  async function take(list) {
    const files = [...list].slice(0, multiple ? Infinity : 1);
    input.value = "";
    if (!files.length || !bar.hidden) return;
    const report = (share) => ((bar.value = share), draw());
    bar.hidden = false;
    report(0);
    await sendFiles(model, files, report);
    bar.hidden = true;
    draw();
  }

  input.addEventListener("change", () => take(input.files));
  for (const name of ["dragover", "dragleave", "drop"]) {
    el.addEventListener(name, (event) => {
      event.preventDefault();
      event.stopPropagation();
      el.classList.toggle("dp-over", name === "dragover");
      if (name === "drop") take(event.dataTransfer.files);
    });
  }
  follow(model, ["names"], draw);
}

export default { render };
