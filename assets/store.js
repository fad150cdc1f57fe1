// The autosave: one record a tab, in IndexedDB. bn_ui/autosave.py makes the records and reads them.
import { embedded, randomId } from "./dom.js";

const KEPT_TABS = 30; // of those that have work of their own, and as many of those that only show a copy

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

let opening;
async function transaction(mode) {
  if (!opening) {
    const request = indexedDB.open("beliefboard", 1);
    request.onupgradeneeded = () => ["records", "summaries"].forEach((name) => request.result.createObjectStore(name));
    opening = finished(request);
  }
  return (await opening).transaction(["records", "summaries"], mode);
}

/** What outlives a reload but belongs to this tab alone. A browser may refuse to store it. */
export const tabMemory = {
  get(key) {
    try {
      return embedded ? null : JSON.parse(sessionStorage.getItem(`beliefboard.${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      if (!embedded) sessionStorage.setItem(`beliefboard.${key}`, JSON.stringify(value));
    } catch {
      // save() reports a store that is full or off.
    }
  },
};

// A duplicated tab inherits tabMemory, but not the mark that a page leaves as it goes. It gets a record of its own.
const before = tabMemory.get("tab");
let tab = before?.left ? before.id : randomId();
const remember = (left) => tabMemory.set("tab", { id: tab, left });
remember(false);
addEventListener("pagehide", () => remember(true));
addEventListener("pageshow", () => remember(false));

/** Leave the stored record as it is, and save under a new name from now on. */
export function fork() {
  tab = randomId();
  remember(false);
}

export const read = async (id) => finished((await transaction("readonly")).objectStore("records").get(id));

/** Describe the records of the other tabs, open or closed, the newest first: their own work, or else untouched copies. */
export async function others(copies = false) {
  const all = await finished((await transaction("readonly")).objectStore("summaries").getAll());
  return all.filter(({ id, untouched = false }) => id !== tab && untouched === copies).sort((a, b) => b.time - a.time);
}

/** Return this tab's record. A new tab goes on from the latest work in this browser. */
export async function load() {
  const own = before && (await read(before.id));
  if (own) return { record: own, own: true };
  const [latest] = await others();
  return { record: latest && (await read(latest.id)), own: false };
}

/** Store this tab's record, and return for how many milliseconds that held the page up. */
export async function save(record) {
  const { name, nodes } = record.pieces[record.pieces[record.steps[record.at]].model];
  const names = nodes.slice(0, 4).map((key) => record.pieces[key].name);
  const writing = await transaction("readwrite");
  const began = performance.now();
  writing.objectStore("records").put(record, tab);
  const cost = performance.now() - began;
  writing.objectStore("summaries").put({ id: tab, time: Date.now(), name, size: nodes.length, names, untouched: record.untouched }, tab);
  writing.commit(); // so that it needs nothing more of a page that may be closing
  await finished(writing);
  return cost;
}

export async function prune() {
  const old = (await Promise.all([others(), others(true)])).flatMap((tabs) => tabs.slice(KEPT_TABS));
  const writing = await transaction("readwrite");
  for (const { id } of old) for (const name of writing.objectStoreNames) writing.objectStore(name).delete(id);
}

/** Complete a record from the server with the pieces that it left out, and drop those that no step uses. */
export function merged(old, update) {
  const pieces = {};
  const keep = (key) => (pieces[key] = update.pieces[key] ?? old.pieces[key]);
  for (const step of update.steps) {
    const { model } = keep(step);
    if (!pieces[model]) keep(model).nodes.forEach(keep);
  }
  Object.values(update.lessons).forEach(keep);
  return { ...update, pieces };
}

/** Return a record without its undo history. */
export const present = (record) => merged(record, { ...record, steps: [record.steps[record.at]], at: 0, pieces: {} });
