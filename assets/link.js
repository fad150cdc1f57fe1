// The browser's end of the conversation that bn_ui/link.py describes.
import { saveNow, saveSoon } from "./autosave.js";
import { element, embedded, randomId, report } from "./dom.js";
import * as store from "./store.js";

const [RETRY_MS, SLOW_MS, LOST_MS] = [1000, 2000, 60000];
const client = randomId();

const stored = embedded ? {} : await store.load().catch(() => ({}));
let record = stored.record;
let applied = record?.applied ?? 0;
// Operations stay in this list until the autosave holds their result, so that a reload at any moment loses none.
let unsaved = (store.tabMemory.get("outbox") ?? []).filter(([number]) => number > applied);
let counter = unsaved.at(-1)?.[0] ?? applied;
let [session, run, greeted, received, forked] = [null, null, false, 0, false];
let [asking, due] = [null, false]; // the session whose answer is awaited, and whether to ask again after it
let show, reframe, retry;
let untouched = !stored.own || Boolean(record.untouched); // whether this tab only shows a copy of another's work
let onDesk = false; // whether the canvas shows a lesson's scene
if (!embedded) store.prune().catch(() => {});

/** Queue an operation, and return its number. */
export function send(...operation) {
  unsaved.push([++counter, operation, onDesk]);
  post();
  store.tabMemory.set("outbox", unsaved);
  return counter;
}

/** Hear of a run of Streamlit's script. `draw` takes each message, and `rerun` asks Streamlit for another run. */
export function connect(data, draw, rerun) {
  [show, reframe] = [draw, () => rerun(randomId())];
  if (data.run === run) return;
  if (data.session !== session) [greeted, received] = [false, 0];
  ({ session, run } = data);
  post();
}

function request(content, options) {
  const outbox = unsaved.filter(([number]) => number > applied);
  return fetch(new URL("../exchange", import.meta.url), {
    method: "POST",
    headers: { "Beliefboard-Session": session },
    body: JSON.stringify({ client, received, outbox, ...content }),
    ...options,
  });
}

async function post() {
  clearTimeout(retry);
  if (!session) return;
  due = asking === session;
  if (due) return void (greeted && request({ ahead: true }).catch(() => {}));
  const asked = (asking = session);
  const began = performance.now();
  const slow = setTimeout(() => report("offline", true), SLOW_MS);
  const message = await request(greeted ? {} : { record: record ?? null, applied }, { signal: AbortSignal.timeout(LOST_MS) })
    .then((response) => (response.status === 413 && !greeted ? { refused: true } : response.json()))
    .catch(() => null);
  clearTimeout(slow);
  if (asked !== session) return;
  report("offline", !message);
  try {
    if (message?.client === client) await take({ ...message, waited: performance.now() - began });
  } finally {
    if (asking === asked) asking = null;
  }
  if (!message) {
    reframe(); // after a restart, this gets a new session
    retry = setTimeout(post, RETRY_MS);
  } else if (message.client !== client) {
    if (message.refused) shorten();
    [greeted, received] = [false, 0];
    post();
  } else {
    if (message.reframe) reframe();
    if (due) post();
  }
}

/** Save the file that the panel offers, as it is after every operation so far. */
export async function download() {
  const response = await request({ download: true });
  if (response.status !== 200) return;
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: decodeURIComponent(response.headers.get("File-Name")) }).click();
  setTimeout(() => URL.revokeObjectURL(href), LOST_MS);
}

/** Do without the undo history of a record that is too large to post, and failing that without the record. */
function shorten() {
  fork();
  record = record?.steps?.length > 1 ? store.present(record) : { tooLarge: true };
}

function fork() {
  if (!forked) store.fork();
  forked = true;
}

async function take(message) {
  if (message.unreadable) fork();
  const [first, before, advanced] = [!greeted, outline(record), message.applied > applied];
  ({ onDesk } = message.view);
  [greeted, received, applied] = [true, message.number, message.applied];
  record = { ...store.merged(record, message.record), applied };
  const changed = first ? advanced : outline(record) !== before;
  if (changed) untouched = false;
  if (embedded) forgetUpTo(record);
  else if (first || changed) saveSoon({ ...record, untouched }, forgetUpTo);
  // What the menu did is in no outbox, so it is stored before it is shown.
  if (changed && !advanced) await Promise.race([saveNow(), new Promise((late) => setTimeout(late, RETRY_MS))]);
  show(message);
}

// The server can then forget this page's work at once.
addEventListener("pagehide", () => session && request({ left: true, outbox: [] }, { keepalive: true }).catch(() => {}));

const outline = (record) => JSON.stringify({ ...record, pieces: null });

function forgetUpTo({ applied }) {
  unsaved = unsaved.filter(([number]) => number > applied);
  store.tabMemory.set("outbox", unsaved);
}
