// The picture of the hits along the query. Its colours and sizes are attributes, so it needs no style sheet.

// The classes of NCBI's overview picture.
const SCORE_STEPS = [40, 50, 80, 200];
const SCORE_COLOURS = ["#8d99a6", "#3b7dd8", "#1fa187", "#e39b1b", "#d1394a"];
const SCORE_LABELS = [`< ${SCORE_STEPS[0]}`, ...SCORE_STEPS.map((step) => `≥ ${step}`)];
const scoreColour = (hsp) => SCORE_COLOURS[SCORE_STEPS.filter((step) => hsp.strength >= step).length];
const scoreName = (result) => (result.hasBits ? "Bit score" : "Raw score");
const swatch = (colour) => html("span", { class: "swatch", style: `background: ${colour}` });

const INK = "#1b2530", GREY = "#8d99a6", QUERY_COLOUR = "#0b6e8a";
const LETTER_WIDTH = 7;  // At most, on average, in the picture's type of 11 pixels.
const RULER_HEIGHT = 32, LANE_HEIGHT = 8, LABEL_HEIGHT = 14;

const canvas = (width, height, ...children) => svg("svg",
  { width, height, viewBox: `0 0 ${width} ${height}`, fill: INK, "font-family": "sans-serif", "font-size": 11 },
  ...children);

// At most `count` round positions from `low` to `high`.
function ticks(low, high, count) {
  const least = Math.max(1, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= least);
  const positions = [];
  for (let at = Math.ceil(low / step) * step; at <= high; at += step) positions.push(at);
  return positions;
}

// Spreads the query's letters from `low` to `high` over `width` pixels. `x` gives a letter's left edge.
function queryScale([low, high], width) {
  const perLetter = width / (high - low + 1);
  const within = (value, least, most) => Math.max(least, Math.min(most, value));
  return {
    low, high, width,
    x: (position) => Math.round(10 * within((position - low) * perLetter, 0, width)) / 10,
    position: (x) => within(low + Math.floor(x / perLetter), low, high),
  };
}

function ruler({ low, high, width, x }) {
  const room = commas(high).length * LETTER_WIDTH;
  const mark = (position, at, anchor) => [
    svg("line", { stroke: GREY, x1: at, x2: at, y1: 14, y2: 19 }),
    svg("text", { x: at, y: 11, "text-anchor": anchor }, commas(position)),
  ];
  const inner = ticks(low, high, Math.min(10, width / (room + 16)))
    .filter((position) => position !== low && position !== high)
    .map((position) => [position, x(position + 0.5)])
    .filter(([, at]) => Math.min(at, width - at) > 1.5 * room + 4)
    .flatMap(([position, at]) => mark(position, at, "middle"));
  return svg("g", {}, mark(low, 0, "start"), inner, mark(high, width, "end"),
    svg("rect", { class: "query-bar", fill: QUERY_COLOUR, y: 19, width, height: 8, rx: 2 }));
}

function barLabel({ hit, best }, result) {
  if (!result.isContig) return shortened(hit.title, 90);
  const id = shortened(hit.id, 32);
  return (best.query.frame < 0) !== (best.subject.frame < 0) ? `← ${id}` : `${id} →`;
}

// Where a row's bars and label lie across the picture. `left` and `right` enclose them all.
function placeRow(row, scale, label) {
  const LEAST_WIDTH = 3;
  const bars = row.hsps.filter((hsp) => overlaps(hsp.query, [scale.low, scale.high])).map((hsp) => {
    const left = Math.min(scale.x(hsp.query.low), scale.width - LEAST_WIDTH);
    return { hsp, left, right: Math.max(scale.x(hsp.query.high + 1), left + LEAST_WIDTH) };
  });
  const first = bars.reduce((least, bar) => Math.min(least, bar.left), Infinity);
  const last = bars.reduce((most, bar) => Math.max(most, bar.right), 0);
  const labelWidth = label.length * LETTER_WIDTH;
  const left = Math.max(0, Math.min(first, scale.width - labelWidth));
  return { row, bars, label, first, last, left, right: Math.max(last, left + labelWidth) };
}

// Gives each place the first lane that has room for it, so the table's first rows lie on top.
function packedLanes(places, width) {
  const lanes = [];  // Each marks the pixels that are taken.
  return places.map((place) => {
    const left = Math.floor(place.left), right = Math.ceil(place.right) + 1;
    let lane = lanes.findIndex((taken) => taken.indexOf(1, left) >= right);
    // A last pixel beyond the picture is taken from the start, so the search above always finds one.
    if (lane < 0) lane = lanes.push(new Uint8Array(width + 3).fill(1, -1)) - 1;
    lanes[lane].fill(1, left, right);
    return lane;
  });
}

function differingPositions(hsp, { letters, search }) {
  const positions = [];
  let next = hsp.query.low;
  [...queryRow(hsp, letters)].forEach((letter, column) => {
    if (letter !== "-" && !search.matchingPairs.has(letter + hsp.subjectRow[column])) positions.push(next);
    if (letter !== "-") ++next;
  });
  return positions;
}

// A contig's rows share lanes; otherwise each has its own. Lanes get thinner to stay within `mostHeight`.
// Returns the group of rows and its height. Each row's element has its index in `data-row`.
function overview(rows, result, scale, { hasLabels, mostHeight = Infinity }) {
  const places = rows.map((row) => placeRow(row, scale, hasLabels ? barLabel(row, result) : ""));
  const lanes = result.isContig ? packedLanes(places, scale.width) : places.map((_, i) => i);
  const laneCount = lanes.reduce((most, lane) => Math.max(most, lane + 1), 0);
  const step = hasLabels ? LANE_HEIGHT + LABEL_HEIGHT : Math.min(LANE_HEIGHT, mostHeight / laneCount);
  const height = Math.min(step, LANE_HEIGHT) * 0.625;
  const drawRow = ({ row, bars, label, first, last, left }, i) => {
    const y = (lanes[i] + 1) * step - 1.3 * height;
    const box = (attributes, from, to) =>
      svg("rect", { ...attributes, x: from, y, width: (to - from).toFixed(1), height });
    const span = (bar) => box({ class: "span", fill: scoreColour(bar.hsp), rx: 1.5 }, bar.left, bar.right);
    const difference = (at) => box({ class: "difference" }, scale.x(at), scale.x(at + 1));
    const { best, hit } = row;
    const facts = `Score ${best.scoreText} · E ${best.evalueText} · ${placeText(best, result.search)}`;
    return svg("g", { "data-row": i },
      svg("title", {}, `${hit.title}\n${facts}`),
      result.isContig ? [] :
        svg("rect", { class: "lane", fill: "none", y: lanes[i] * step, width: scale.width, height: step }),
      bars.length > 1 ?
        svg("line", { stroke: GREY, x1: first, x2: last, y1: y + height / 2, y2: y + height / 2 }) : [],
      bars.map(span).reverse(),  // The best is drawn last, on top.
      result.isPrimer && row.hsps.length === 1 ? differingPositions(best, result).map(difference) : [],
      label ? svg("text", { x: left, y: y - 3 }, label) : []);
  };
  return [svg("g", {}, places.map(drawRow)), Math.ceil(laneCount * step)];
}

// Names on a contig's bars help once there is room for them.
const hasRoomForLabels = (rows, scale) => rows.length <= scale.width / 12;
