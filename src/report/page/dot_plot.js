// The dot plot of a subject with several alignments.

// The lowest and highest position that any of the alignments reaches on `side`, "query" or "subject".
function extent(hsps, side) {
  return hsps.reduce(([low, high], hsp) => [Math.min(low, hsp[side].low), Math.max(high, hsp[side].high)],
    [Infinity, 0]);
}

// The query runs across and the subject upwards, each over the part that the alignments reach.
function dotPlot(hsps) {
  const SIZE = 250, LEFT = 84, TOP = 12, BOTTOM = TOP + SIZE;
  const across = extent(hsps, "query"), upwards = extent(hsps, "subject");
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
    class: "diagonal", stroke: scoreColour(hsp),
    x1: x(hsp.query.first), x2: x(hsp.query.last), y1: y(hsp.subject.first), y2: y(hsp.subject.last),
  }, svg("title", {}, `Query ${rangeText(hsp.query)}, subject ${rangeText(hsp.subject)}`));
  const width = LEFT + SIZE + 24, height = BOTTOM + 34;
  return svg("svg",
    { class: "dot-plot", width, height, viewBox: `0 0 ${width} ${height}`, "aria-label": "Dot plot" },
    svg("rect", { class: "grid", x: LEFT, y: TOP, width: SIZE, height: SIZE }),
    ticks(...across, across[1] < 1e5 ? 5 : 3).flatMap(column), ticks(...upwards, 5).flatMap(row),
    svg("text", { x: LEFT + SIZE / 2, y: BOTTOM + 30, "text-anchor": "middle" }, "Query"),
    svg("text", { transform: `translate(10 ${TOP + SIZE / 2}) rotate(-90)`, "text-anchor": "middle" },
      "Subject"),
    hsps.map(diagonal).reverse());
}
