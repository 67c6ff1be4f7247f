import { get, forgetKey, setKey } from "./api.js";
import { failure, h, note } from "./dom.js";

export function signIn(onDone) {
  // A header holds nothing but printable ASCII.
  const input = h("input", {
    id: "key",
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "current-password",
  });
  const problem = h("div");
  const submit = async (event) => {
    event.preventDefault();
    setKey(input.value.trim());
    try {
      await get("spaces");
      onDone();
    } catch (error) {
      forgetKey();
      problem.replaceChildren(failure(error.status === 401 ? new Error("Tally does not know this key.") : error));
      input.select();
    }
  };
  queueMicrotask(() => input.focus());
  return h(
    "main.signin",
    {},
    h(
      "form.card",
      { onsubmit: submit },
      h("h1.brand", {}, h("img", { src: "dashboard/icon.svg", alt: "" }), "Tally"),
      h("label", { for: "key" }, "API key"),
      input,
      problem,
      h("button.primary", {}, "Open the dashboard"),
      note(
        "A read key is enough, and it stays in this tab. Unless you set one, the first start wrote a key to ",
        h("code", {}, "data/api-key"),
        ".",
      ),
    ),
  );
}
