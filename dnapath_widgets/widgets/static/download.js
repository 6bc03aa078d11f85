const HELP = "Download a .dnapath file. It holds the samples' names and values.";

function render({ model, el }) {
  const request = uniqueId();
  const onclick = () => act(model, "send_file", request);
  const button = element("button", { title: HELP, onclick }, "Save result");
  el.replaceChildren(button);
  follow(model, ["filename"], () => (button.hidden = !model.get("filename")));

  model.on("msg:custom", (message, buffers) => {
    if (message.request !== request) return;
    const href = URL.createObjectURL(new Blob(buffers));
    element("a", { href, download: model.get("filename") }).click();
    URL.revokeObjectURL(href);
  });
}

export default { render };
