// The arcs. bn_core/looks.py says how each tone is drawn.
import { boxes } from "./boxes.js";
import { edges, network, stage } from "./viewport.js";

const drawn = new Map(); // id → the options that vis has, as JSON

/** Resolve a colour of the style sheet for the canvas, which cannot read CSS variables. */
function themeColour(name) {
  const probe = stage.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

let palette = {};
export const forgetColours = () => (palette = {});
const colour = (name) => (palette[name] ||= themeColour(name));

const REACH = matchMedia("(pointer: coarse)").matches ? 20 : 9; // pixels on screen

/** Return points along the part of an arc that its two boxes leave in sight. vis's own guesses ignore the boxes. */
function visiblePoints(id, spacing) {
  const { edgeType, from, to } = network.body.edges[id] ?? {}; // vis redraws in the middle of an update too
  const covers = ({ x, y, size }, point) => Math.abs(point.x - x) < size.width / 2 && Math.abs(point.y - y) < size.height / 2;
  const ends = [from, to].map((node) => boxes.get(node?.id));
  if (!edgeType?.fromPoint || ends.includes(undefined)) return [];
  const count = Math.ceil((1.5 * Math.hypot(from.x - to.x, from.y - to.y)) / spacing) + 1;
  return Array.from({ length: count }, (_, i) => edgeType.getPoint(i / count)).filter((point) => !ends.some((box) => covers(box, point)));
}

/** Return the arc at a point of the plane: its two ends, the hidden parent that it stands for, or null. */
export function arcAt({ x, y }) {
  const reach = REACH / network.getScale();
  let [nearest, least] = [null, reach];
  for (const id of drawn.keys()) {
    for (const point of visiblePoints(id, reach)) {
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < least) [nearest, least] = [id, distance];
    }
  }
  const arc = JSON.parse(nearest);
  return Array.isArray(arc) && arc[2] ? arc[1] : arc; // an arc from the previous step is edited at its child
}

const labels = new Map(); // id → look
let loops = []; // [name, look] for each node that depends on its own past

/** Draw an arc that leaves a box on the right and comes back. vis would hide most of its own beneath the box. */
function drawLoop(pen, { x, y, size }, look) {
  const side = x + size.width / 2 + 2;
  pen.save();
  Object.assign(pen, { strokeStyle: colour(look.colour), fillStyle: colour(look.colour), lineWidth: look.width });
  pen.fill(new Path2D(`M${side} ${y + 26} l15 -6 v12 z`));
  pen.fillText(look.label, side + 20, y + 5);
  pen.setLineDash(look.dashes);
  pen.stroke(new Path2D(`M${side} ${y - 16} h24 a21 21 0 0 1 0 42 h-10`));
  pen.restore();
}

network.on("afterDrawing", (pen) => {
  Object.assign(pen, { font: "600 16px 'Source Sans', sans-serif", textAlign: "center", textBaseline: "middle", lineWidth: 6 });
  for (const [name, look] of loops) if (boxes.has(name)) drawLoop(pen, boxes.get(name), look);
  for (const [id, look] of labels) {
    const points = drawn.has(id) ? visiblePoints(id, 4) : [];
    if (!points.length) continue;
    const { x, y } = points[Math.floor(points.length * 0.42)];
    Object.assign(pen, { strokeStyle: colour("paper"), fillStyle: colour(look.colour) });
    pen.strokeText(look.label, x, y);
    pen.fillText(look.label, x, y);
  }
});

export function drawArcs({ edges: arcs, tones: looks, bidirectedDashes }, { do: interventions, selected, proposed }, highlight) {
  const id = (from, to) => JSON.stringify([from, to]);
  const tones = new Map(highlight.arcs.map(([from, to, tone]) => [id(from, to), tone]));
  const widths = new Map(highlight.widths.map(([from, to, width]) => [id(from, to), width]));
  const cut = new Set(interventions.map(([name]) => name));
  const keyOf = ({ from, to, through, past }) => JSON.stringify(through ?? (past ? [from, to, "past"] : [from, to]));
  const wanted = new Map(arcs.filter(({ from, to }) => from !== to).map((arc) => [keyOf(arc), arc]));
  const before = JSON.stringify(loops);
  loops = arcs.filter(({ from, to }) => from === to).map(({ to }) => [to, looks[cut.has(to) ? "cut" : "past"]]);
  if (JSON.stringify(loops) !== before) network.redraw();
  for (const [from, to, bend] of proposed) if (tones.has(id(from, to))) wanted.set(id(from, to), { from, to, bend });
  const gone = [...drawn.keys()].filter((key) => !wanted.has(key));
  gone.forEach((key) => drawn.delete(key) && labels.delete(key));
  const [changed, chosen] = [[], JSON.stringify(selected)];
  for (const [key, { from, to, bend, through, past }] of wanted) {
    const resting = cut.has(to) || (through && cut.has(from)) ? "cut" : past ? "past" : highlight.nodes.length ? "faint" : "plain";
    const lit = through ? (tones.get(id(through, from)) ?? tones.get(id(through, to))) : tones.get(key);
    const tone = lit ?? (key === chosen ? "lit" : resting);
    const look = widths.has(key) ? { ...looks[tone], width: widths.get(key) } : looks[tone];
    const signature = JSON.stringify([tone, look.width, bend, from, to, colour(look.colour)]);
    if (drawn.get(key) === signature) continue;
    drawn.set(key, signature);
    if (look.label) labels.set(key, look);
    else labels.delete(key);
    const head = { enabled: look.directed, scaleFactor: 1.25 - look.width / 10 };
    changed.push({
      id: key,
      from,
      to,
      width: look.width,
      dashes: look.dashes.length ? look.dashes : through ? bidirectedDashes : false,
      color: { color: colour(look.colour), opacity: look.opacity },
      arrows: { to: head, from: { ...head, enabled: look.directed && Boolean(through) } },
      smooth: { enabled: bend !== 0, type: bend > 0 ? "curvedCCW" : "curvedCW", roundness: Math.abs(bend) },
    });
  }
  if (gone.length) edges.remove(gone);
  if (changed.length) edges.update(changed);
}
