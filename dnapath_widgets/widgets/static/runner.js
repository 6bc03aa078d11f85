const TRAITS = ["running", "progress", "outlook", "estimate", "problem", "outcome", "waiting"];

function render({ model, el }) {
  // Cancel takes Run's place, where the second click of a double click would land.
  const once = (action) => (event) => event.detail < 2 && act(model, action);
  const run = element("button", { class: "dp-run", onclick: once("run") }, "Run");
  const cancel = element("button", { onclick: once("cancel") }, "Cancel");
  const bar = element("progress", { max: 1, "aria-label": "Progress of the run" });
  const status = element("p", { role: "status" });
  const caution = element("p", { class: "dp-caution", role: "status" });
  const aside = element("span");
  el.replaceChildren(status, caution, element("div", {}, run, cancel, bar, aside));

  follow(model, ["caution"], () => {
    caution.textContent = model.get("caution");
    caution.hidden = !caution.textContent;
  });

  follow(model, TRAITS, () => {
    const [running, progress, outlook, estimate, problem, outcome, waiting] = TRAITS.map((name) =>
      model.get(name),
    );
    const hadFocus = [run, cancel].includes(document.activeElement);
    el.classList.toggle("dp-unsaved", running);
    run.hidden = running;
    run.disabled = Boolean(problem) || waiting;
    cancel.hidden = bar.hidden = !running;
    if (hadFocus) (running ? cancel : run).focus();
    // Without a value the bar shows activity, which is all that is known at the start.
    if (progress > 0) bar.value = progress;
    else bar.removeAttribute("value");
    if (status.textContent !== (problem || outlook)) status.textContent = problem || outlook;
    status.classList.toggle("dp-problem", Boolean(problem));
    aside.textContent = running ? `${Math.floor(100 * progress)}%` : outcome || estimate;
  });
  act(model, "catch_up");
}

export default { render };
