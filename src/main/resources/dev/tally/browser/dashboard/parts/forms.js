// The one way in which a change is asked for, waited for and refused.
import { button, fill, h, note } from "../dom.js";
import { SLOW_MS } from "../watch.js";
import { whyNotDone } from "../words.js";

export const failure = (text) => h("p.failure", { role: "alert" }, text);

export const input = (id, attributes) =>
  h("input", { id, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

export function field(label, control, hint) {
  const hintId = `${control.id}-hint`;
  if (hint) control.setAttribute("aria-describedby", hintId);
  return h("div.field", {}, h("label", { for: control.id }, label), control, hint && h("p.note", { id: hintId }, hint));
}

/** The items of a field that takes one on each line. */
export const lines = ({ value }) => [...new Set(value.split("\n").map((line) => line.trim()))].filter(Boolean);

/** A form that runs the async `act` once at a time, and says why if it fails. */
export function changeForm({ fields, verb, danger, act, beside }) {
  const outcome = h("div.outcome", { "aria-live": "polite" });
  const submit = h(danger ? "button.danger" : "button.primary", {}, verb);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    submit.ariaDisabled = "true";
    fill(outcome);
    const timer = setTimeout(() => fill(outcome, note("Waiting for Tally…")), SLOW_MS);
    fill(
      outcome,
      await act().then(
        () => null,
        (error) => failure(whyNotDone(error)),
      ),
    );
    clearTimeout(timer);
    submit.ariaDisabled = null;
  };
  return h("form.change", { onsubmit, oninput: () => submit.ariaDisabled || fill(outcome) }, fields, outcome, h("div.buttons", {}, submit, beside));
}

/** Opens such a form over the page. It closes when `act` succeeds, and `done` gets the result. */
export function ask(question, { act, done, ...form }) {
  const dialog = h(
    "dialog.card",
    { "aria-labelledby": "question", onclose: () => dialog.remove() },
    h("h2", { id: "question" }, question),
    changeForm({
      ...form,
      beside: button("Cancel", () => dialog.close()),
      act: async () => {
        const result = await act();
        dialog.close();
        done(result);
      },
    }),
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
}
