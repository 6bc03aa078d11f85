function render({ model, el }) {
  const code = element("pre", { tabindex: 0, "aria-label": "Python code" });
  const copy = element("button", { class: "dp-tool" }, "Copy");
  copy.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    // Browsers keep the clipboard from pages that are neither local nor encrypted.
    await navigator.clipboard?.writeText(code.textContent);
    copy.textContent = navigator.clipboard ? "Copied" : "Now press Ctrl+C";
  });
  el.replaceChildren(element("header", {}, element("h2", {}, "Python code"), copy), code);
  follow(model, ["text"], () => {
    code.textContent = model.get("text");
    copy.textContent = "Copy";
  });
}

export default { render };
