function render({ model, el }) {
  el.setAttribute("aria-live", "polite");
  follow(model, ["lines"], () => {
    el.replaceChildren(...model.get("lines").map((line) => element("p", {}, line)));
  });
}

export default { render };
