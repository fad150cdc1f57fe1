// Each node is a box of real buttons, so that the picture is its own accessible twin.
import { element, setAttribute } from "./dom.js";
import { layer, network, nodes } from "./viewport.js";

export const boxes = new Map(); // name → element, in the network's order

export const nameAt = (target) => target?.closest?.(".box")?.dataset.name;

export function drawBoxes(drawn) {
  const names = new Set(drawn.map(({ id }) => id));
  const gone = [...boxes.keys()].filter((name) => !names.has(name));
  const focused = nameAt(document.activeElement);
  gone.forEach((name) => boxes.get(name).remove());
  nodes.remove(gone);
  const [before, changed] = [new Map(boxes), []];
  boxes.clear();
  for (const node of drawn) {
    const { id, x, y, box: { width, height } } = node;
    const build = JSON.stringify([node.box.title, node.box.states, node.box.kind]);
    let box = before.get(id);
    if (box?.build !== build) {
      const fresh = Object.assign(newBox(id, node.box), { build });
      if (box) box.replaceWith(fresh);
      else layer.append(fresh);
      box = fresh;
    }
    if (box.x !== x || box.y !== y) {
      const size = { widthConstraint: width + 2, heightConstraint: height + 2 };
      changed.push({ id, x, y, shape: node.shape, label: " ", box: { width, height }, ...size });
      place(box, { x, y });
    }
    describe(box, node.box);
    boxes.set(id, box);
  }
  nodes.update(changed);
  layer.classList.toggle("crowded", drawn.length > 30);
  if (focused && !boxes.has(focused)) layer.parentElement.focus();
}

function place(box, { x, y }) {
  Object.assign(box, { x, y });
  Object.assign(box.style, { left: `${x - box.size.width / 2}px`, top: `${y - box.size.height / 2}px` });
}

export function moveBox(name, at) {
  place(boxes.get(name), at);
  network.moveNode(name, at.x, at.y);
  nodes.update({ id: name, ...at });
}

function newBox(name, { kind, title, states, rows: room, width, height, labelWidth, largeTitle }) {
  const rows = states.map((state) => {
    const [fill, tick, number] = [element("span.fill"), element("span.tick"), element("span.number", {}, "")];
    const attributes = { type: "button", "aria-label": `${name} = ${state}`, "data-state": state, title: state };
    return Object.assign(element("button.state", attributes, element("span.track", {}, fill, tick), number), { fill, tick, number });
  });
  const heading = element("button.title", { type: "button", title: title === name ? name : `${title} (${name})` }, title);
  const handle = element("button.handle", { type: "button", "aria-label": `Draw an arc from ${name}`, title: "Drag to another box to draw an arc" });
  const style = `width:${width}px;min-height:${height}px;--height:${height}px;--far-title:${Math.min(Math.round(Math.sqrt((1.1 * width * height) / title.length)), 56)}px;--label:${labelWidth}px;--large-title:${largeTitle}px`;
  const list = element("div.states", {}, ...rows);
  const box = element("div.box", { role: "group", "aria-label": name, "data-name": name, style }, heading, list, handle);
  if (kind === "utility") box.prepend(element("span.hexagon"));
  if (states.length > room) {
    const label = `Show all ${states.length} states of ${name}`;
    const more = element("button.more", { type: "button", "aria-label": label, "aria-expanded": false }, `${states.length - room + 1} more`);
    more.onclick = () => (more.ariaExpanded = box.classList.toggle("expanded"));
    list.append(more);
    box.first = [...Array(room - 1).keys()];
  }
  return Object.assign(box, { rows, heading, size: { width, height } });
}

function describe(box, { kind, hidden, todo, prior }) {
  box.classList.toggle("hidden", hidden);
  setAttribute(box, "data-kind", kind);
  setAttribute(box.querySelector(".states"), "data-remark", hidden ? "hidden" : kind === "static" ? "static" : null);
  setAttribute(box.querySelector(".states"), "data-todo", todo || null);
  box.rows.forEach(({ tick }, i) => setAttribute(tick, "style", prior ? `left:${prior[i] * 100}%` : "display:none"));
}

export function showBeliefs({ bars, evidence, aside, do: interventions, selected }) {
  const [seen, done, unused] = [new Map([...evidence, ...aside]), new Map(interventions), new Map(aside)];
  const moves = new Map();
  [...boxes].forEach(([name, box], n) => {
    setAttribute(box, "data-set", done.has(name) ? "do" : unused.has(name) ? "aside" : Array.isArray(seen.get(name)) ? "soft" : seen.has(name) ? "seen" : null);
    box.classList.toggle("selected", name === selected);
    box.classList.toggle("unknown", !bars[n]);
    setAttribute(box.heading, "aria-current", name === selected || null);
    if (box.first) {
      const shown = new Set(bars[n]?.[2] ?? box.first);
      box.rows.forEach((row, i) => row.classList.toggle("folded", !shown.has(i)));
    }
    box.rows.forEach((row, i) => {
      const [share, text] = bars[n] ? [bars[n][0][i], bars[n][1][i]] : [0, "?"];
      const [observed, forced] = [seen, done].map((settings) => settings.get(name) === row.dataset.state);
      const [excluded, error] = [seen.get(name)?.[i] === 0, bars[n]?.[3]?.[i]];
      const shown = `${share} ${text} ${observed} ${forced} ${excluded} ${error}`;
      if (row.shown === shown) return;
      if (bars[n] && row.share !== undefined && !box.dataset.set) moves.set(row, share - row.share);
      Object.assign(row, { shown, share: bars[n] ? share : undefined });
      row.fill.style.width = `${share * 100}%`;
      row.number.firstChild.data = text; // a new text node would have its box styled afresh
      row.classList.toggle("excluded", excluded);
      if (error || row.fill.parentNode.dataset.error) showError(row.fill.parentNode, share, error);
      row.classList.toggle("chosen", observed || forced);
      setAttribute(row, "aria-pressed", observed);
      setAttribute(row, "aria-description", forced ? `${text}, set by intervention` : text);
    });
  });
  const setting = JSON.stringify([evidence, interventions]);
  if (moves.size || setting !== lastSetting) showMoves(moves);
  lastSetting = setting;
}

/** Draw a whisker of two standard errors each way. */
function showError(track, share, error) {
  setAttribute(track, "data-error", error || null);
  setAttribute(track, "style", error ? `--from:${100 * Math.max(share - 2 * error, 0)}%;--to:${100 * Math.max(1 - share - 2 * error, 0)}%` : null);
}

let lastSetting;
let moved = [];

/** Label the bars with how far they last moved, in points. Presentation mode shows the labels. */
function showMoves(moves) {
  moved.forEach((row) => row.removeAttribute("data-moved"));
  moved = document.body.matches(".presenting") ? [...moves.keys()].filter((row) => Math.abs(moves.get(row)) >= 0.0005) : [];
  for (const row of moved) row.dataset.moved = `${moves.get(row) > 0 ? "+" : "−"}${Math.abs(100 * moves.get(row)).toFixed(1)}`;
}

export function lightBoxes(highlight) {
  const [lit, letters, shades] = [highlight.nodes, highlight.letters, highlight.shades].map((pairs) => new Map(pairs));
  for (const [name, box] of boxes) {
    const [tone, words] = lit.get(name) ?? [lit.size ? "faint" : null, ""];
    setAttribute(box, "data-tone", tone);
    if (shades.has(name)) box.style.setProperty("--share", shades.get(name));
    setAttribute(box, "data-shade", shades.get(name) ?? null);
    setAttribute(box, "data-words", words || null);
    setAttribute(box, "data-letter", letters.get(name) ?? null);
    setAttribute(box, "aria-description", [letters.get(name), words].filter(Boolean).join(", ") || null);
  }
}
