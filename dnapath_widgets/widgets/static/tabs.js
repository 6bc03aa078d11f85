const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

function render({ model, el, signal }) {
  el.setAttribute("role", "tablist");
  el.dataset.lmSuppressShortcuts = true;
  function open(title) {
    model.set("value", title);
    model.save_changes();
  }

  function tab([title, help], place, tabs) {
    const chosen = title === model.get("value");
    const onkeydown = ({ key }) => key in STEPS && open(tabs.at((place + STEPS[key]) % tabs.length)[0]);
    const aria = { role: "tab", "aria-selected": chosen, tabindex: chosen ? 0 : -1 };
    return element("button", { title: help, onclick: () => open(title), onkeydown, ...aria }, title);
  }

  follow(model, ["tabs", "value"], () => {
    const focused = el.contains(document.activeElement);
    el.replaceChildren(...model.get("tabs").map(tab));
    if (focused) el.querySelector("[aria-selected=true]")?.focus();
  });
  onResize(el, signal, () => el.parentElement?.style.setProperty("--dp-bar", `${el.offsetWidth}px`));
}

export default { render };
