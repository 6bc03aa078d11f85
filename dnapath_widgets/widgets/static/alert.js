function render({ model, el }) {
  const dismiss = element("button", { onclick: () => act(model, "dismiss") }, "Dismiss");
  follow(model, ["message"], () => {
    const message = model.get("message");
    el.replaceChildren(...(message ? [element("p", { role: "alert" }, message), dismiss] : []));
  });
}

export default { render };
