// The list of work that other tabs of this browser have left, so that closing a tab loses nothing.
import { element } from "./dom.js";
import { send } from "./link.js";
import * as store from "./store.js";

export async function showEarlierWork(root) {
  const dialog = element("dialog.earlier", { "aria-label": "Earlier work" }, element("h2", {}, "Earlier work in this browser"));
  const found = await store.others().catch(() => []);
  for (const { id, time, name, size, names } of found) {
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const contents = names.join(", ") + (size > names.length ? ` and ${size - names.length} more` : "");
    const entry = element("button", { type: "button" }, element("b", {}, name || "Untitled"), element("span.muted", {}, `${when} · ${contents || "empty"}`));
    entry.onclick = async () => {
      send("open_autosave", store.present(await store.read(id)));
      dialog.close();
    };
    dialog.append(entry);
  }
  if (!found.length) dialog.append(element("p.muted", {}, "No other tab has left any. This tab's earlier models are reached with Undo."));
  dialog.append(element("form", { method: "dialog" }, element("button", {}, "Close")));
  dialog.onclose = () => dialog.remove();
  root.append(dialog);
  dialog.showModal();
}
