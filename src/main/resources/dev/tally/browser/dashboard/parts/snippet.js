import { button, code, h } from "../dom.js";

/** Text to copy. What the button copies may hold a secret that the screen does not. */
export function snippet(text, copied = text) {
  const shown = code(text);
  const put = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", copied);
  };
  // The newer navigator.clipboard exists only on HTTPS and localhost.
  const copy = button("Copy", () => {
    getSelection().selectAllChildren(shown);
    document.addEventListener("copy", put);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    document.removeEventListener("copy", put);
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  });
  return h("div.snippet", {}, h("pre", {}, shown), copy);
}
