// When the record is written to the store, and what happens if that fails.
import { report } from "./dom.js";
import * as store from "./store.js";

let latest = null; // the record that is still to be written, and what to call once it is
let [timer, cost, writing] = [null, 0, false];
let [failed, touched] = [false, false]; // whether the last attempt failed, and whether this tab has work of its own

/** Copying a large record holds the page up, so it waits until the click is on screen, and longer the more it costs. */
export function saveSoon(record, onStored) {
  [latest, touched] = [{ record, onStored }, !record.untouched];
  timer ??= setTimeout(saveNow, Math.min(60 + 10 * cost, 1500));
}

export async function saveNow() {
  clearTimeout(timer);
  timer = null;
  if (writing) return;
  writing = true;
  while (latest) {
    const { record, onStored } = latest;
    latest = null;
    // In a store that is nearly full, the work matters more than its undo history.
    const took = await store.save(record).catch(() => store.save(store.present(record))).catch(() => null);
    [cost, failed] = [took ?? cost, took === null];
    if (!failed) onStored(record);
    report("unsaved", failed);
  }
  writing = false;
}

document.addEventListener("visibilitychange", saveNow);
addEventListener("beforeunload", (event) => {
  saveNow();
  if (failed && touched) event.preventDefault();
});
