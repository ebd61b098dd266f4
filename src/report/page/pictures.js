// Elements, and the pictures made of them. Text only ever enters the page as text nodes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const commas = (number) => number.toLocaleString("en-US");

// The classes of NCBI's overview picture.
const SCORE_STEPS = [40, 50, 80, 200];
const scoreClass = (hsp) => `score-${SCORE_STEPS.filter((step) => hsp.strength >= step).length}`;

function legend(name) {
  const labels = [`< ${SCORE_STEPS[0]}`, ...SCORE_STEPS.map((step) => `≥ ${step}`)];
  const swatch = (label, i) => html("span", {}, html("span", { class: `swatch score-${i}` }), label);
  return [html("span", {}, name), ...labels.map(swatch)];
}

// At most `count` round positions from `low` to `high`.
function ticks(low, high, count) {
  const least = Math.max(1, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= least);
  const positions = [];
  for (let at = Math.ceil(low / step) * step; at <= high; at += step) positions.push(at);
  return positions;
}

const percentOf = (position, length) => `${(100 * position) / length}%`;

function ruler(length) {
  const mark = (position, anchor) => {
    const x = percentOf(position === 1 ? 0 : position, length);
    return [
      svg("line", { class: "tick", x1: x, x2: x, y1: 14, y2: 19 }),
      svg("text", { x, y: 11, "text-anchor": anchor }, commas(position)),
    ];
  };
  const inner = ticks(2, length * 0.92, 9).flatMap((position) => mark(position, "middle"));
  return svg("svg", { width: "100%", height: 32 }, mark(1, "start"), inner, mark(length, "end"),
    svg("rect", { class: "query-bar", y: 19, width: "100%", height: 8, rx: 2 }));
}

// The lowest and highest position that any of the alignments reaches on `side`, "query" or "subject".
function extent(hsps, side) {
  return hsps.reduce(([low, high], hsp) => [Math.min(low, hsp[side].low), Math.max(high, hsp[side].high)],
    [Infinity, 0]);
}

// One lane for each hit. A hit's best alignment is drawn last, on top.
function overview(hits, length, onChoose) {
  const LANE = 8;
  const lane = (hit, i) => {
    const y = i * LANE;
    const [low, high] = extent(hit.hsps, "query");
    const span = (hsp) => svg("rect", {
      class: `span ${scoreClass(hsp)}`, y: y + 1.5, height: 5, rx: 2,
      x: percentOf(hsp.query.low - 1, length),
      width: percentOf(Math.max(hsp.query.high - hsp.query.low + 1, length / 400), length),
    });
    const group = svg("g", {},
      svg("title", {}, `${hit.title}\nScore ${hit.best.scoreText}, E-value ${hit.best.evalueText}`),
      svg("rect", { class: "lane", y, width: "100%", height: LANE }),
      svg("line", {
        class: "link", x1: percentOf(low, length), x2: percentOf(high, length), y1: y + 4, y2: y + 4,
      }),
      hit.hsps.map(span).reverse());
    group.addEventListener("click", () => onChoose(hit));
    return group;
  };
  return svg("svg", { width: "100%", height: hits.length * LANE }, hits.map(lane));
}

// The query runs across and the subject upwards, each over the part that the alignments reach.
function dotPlot(hit) {
  const SIZE = 250, LEFT = 84, TOP = 12, BOTTOM = TOP + SIZE;
  const across = extent(hit.hsps, "query"), upwards = extent(hit.hsps, "subject");
  const scale = (position, [low, high]) => 6 + ((SIZE - 12) * (position - low)) / Math.max(1, high - low);
  const x = (position) => LEFT + scale(position, across);
  const y = (position) => BOTTOM - scale(position, upwards);
  const column = (at) => [
    svg("line", { class: "grid", x1: x(at), x2: x(at), y1: TOP, y2: BOTTOM }),
    svg("text", { x: x(at), y: BOTTOM + 14, "text-anchor": "middle" }, commas(at)),
  ];
  const row = (at) => [
    svg("line", { class: "grid", x1: LEFT, x2: LEFT + SIZE, y1: y(at), y2: y(at) }),
    svg("text", { x: LEFT - 5, y: y(at) + 4, "text-anchor": "end" }, commas(at)),
  ];
  const diagonal = (hsp) => svg("line", {
    class: `diagonal ${scoreClass(hsp)}`,
    x1: x(hsp.query.first), x2: x(hsp.query.last), y1: y(hsp.subject.first), y2: y(hsp.subject.last),
  }, svg("title", {}, `Query ${rangeText(hsp.query)}, subject ${rangeText(hsp.subject)}`));
  return svg("svg",
    { class: "dot-plot", width: LEFT + SIZE + 24, height: BOTTOM + 34, "aria-label": "Dot plot" },
    svg("rect", { class: "grid", x: LEFT, y: TOP, width: SIZE, height: SIZE }),
    ticks(...across, across[1] < 1e5 ? 5 : 3).flatMap(column), ticks(...upwards, 5).flatMap(row),
    svg("text", { x: LEFT + SIZE / 2, y: BOTTOM + 30, "text-anchor": "middle" }, "Query"),
    svg("text", { transform: `translate(10 ${TOP + SIZE / 2}) rotate(-90)`, "text-anchor": "middle" },
      "Subject"),
    hit.hsps.map(diagonal).reverse());
}

const rangeText = (side) => `${commas(side.first)}–${commas(side.last)}`;
