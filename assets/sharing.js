// Models that arrive in a link or from the clipboard, and text that leaves by the clipboard.
import { embedded, isTextField } from "./dom.js";
import { send } from "./link.js";

const MODEL = /#((?:model|lesson)=.*)$/;
const WHOLE_GRAPH = /^\s*dag\s*\{/i;

/** The address of an embedded view as a page of its own. */
export const fullAddress = performance.getEntriesByType("navigation")[0].name.replace(/\?[^#]*/, "");

function open(address) {
  const fragment = MODEL.exec(address)?.[1];
  if (!fragment) return;
  send(fragment.startsWith("model") ? "open_link" : "open_lesson_link", fragment, !embedded);
  // A reload must show the work done since, not the link again. An embedded view keeps no work.
  if (!embedded) history.replaceState(history.state, "", location.pathname + location.search);
}

open(location.href);
addEventListener("hashchange", (event) => open(event.newURL));

document.addEventListener("paste", (event) => {
  const [text, { target }] = [event.clipboardData.getData("text/plain"), event];
  const textView = target.matches?.(".bb textarea.graph");
  if (!WHOLE_GRAPH.test(text) || (isTextField(target) && !textView)) return;
  event.preventDefault();
  if (!textView) return void send("paste_graph", text);
  target.value = text;
  target.dispatchEvent(new Event("input", { bubbles: true }));
  target.blur();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest(".bb [data-copy]");
  if (!button) return;
  // navigator.clipboard is missing on plain http, which is how a class is served.
  const write = (copying) => {
    copying.clipboardData.setData("text/plain", (button.dataset.address ? location.origin + location.pathname : "") + button.dataset.copy);
    copying.preventDefault();
  };
  document.addEventListener("copy", write);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", write);
  if (!copied) return;
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
});
