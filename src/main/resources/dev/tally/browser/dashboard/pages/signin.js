import { storeKey, tryKey } from "../api.js";
import { code, fill, h, note } from "../dom.js";
import { failure, field } from "../parts/forms.js";
import { brand } from "../parts/top-bar.js";
import { whyNotRead } from "../words.js";

export function signIn(reason, onDone) {
  // A header holds nothing but printable ASCII.
  const input = h("input", {
    id: "key",
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "current-password",
  });
  const outcome = h("div.outcome", { "aria-live": "polite" }, reason && failure(reason));
  let attempts = 0;

  // A key can be corrected while the last is being checked, and then only the newer one counts.
  const onsubmit = async (event) => {
    event.preventDefault();
    const mine = ++attempts;
    const key = input.value.trim();
    fill(outcome, note("Waiting for Tally…"));
    const error = await tryKey(key).then(
      () => null,
      (failed) => failed,
    );
    if (mine !== attempts) return;
    if (error) {
      fill(outcome, failure(whyNotRead(error)));
      if (input.value.trim() === key) input.select();
    } else {
      storeKey(key);
      onDone();
    }
  };
  queueMicrotask(() => input.focus());
  return h(
    "main.signin",
    {},
    h(
      "form.card.change",
      { onsubmit },
      h("h1.brand", {}, brand()),
      field("API key", input),
      outcome,
      h("button.primary", {}, "Open the dashboard"),
      note(
        "Unless you set one, the first start wrote an admin key to ",
        code("data/api-key"),
        ". A read key is enough to look. The key stays in this tab.",
      ),
    ),
  );
}
