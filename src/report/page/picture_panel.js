// The picture on the page: draws it at the window's width, and turns clicks and drags into choices.

const MOST_DRAWN_ROWS = 20000;
const PRINTED_PICTURE = { width: 700, height: 240 };

const picture = { rows: [], scale: null };

// `listed` are the rows in the table. A contig's picture is a map, so it has those that are not listed too.
function showPicture({ result, rows, region }, listed, isPrinting) {
  const width = isPrinting ? PRINTED_PICTURE.width : pictureWidth();
  const scale = queryScale(region, width);
  const drawn = result.isContig ? rows.slice(0, MOST_DRAWN_ROWS) : listed;
  const [group, height] = overview(drawn, result, scale, {
    hasLabels: result.isContig && hasRoomForLabels(drawn, scale),
    mostHeight: isPrinting ? PRINTED_PICTURE.height : Infinity,
  });
  Object.assign(picture, { rows: drawn, scale });
  byId("ruler").replaceChildren(canvas(width, RULER_HEIGHT, ruler(scale)));
  byId("overview").replaceChildren(canvas(width, height, group));
  byId("legend").replaceChildren(html("span", {}, scoreName(result)),
    ...SCORE_LABELS.map((label, i) => html("span", {}, swatch(SCORE_COLOURS[i]), label)));
  byId("drawn-count").textContent = drawn.length < rows.length ? `first ${commas(drawn.length)}` : "";
  byId("zoom-out").hidden = scale.high - scale.low + 1 === result.query.length;
}

const pictureWidth = () => Math.max(100, byId("ruler").clientWidth);

function watchPicture({ onRow, onRegion, onResize }) {
  const LEAST_DRAG = 6;  // Pixels. Anything less is a click.
  const area = byId("picture"), band = byId("dragged");
  const xOf = (event) => event.clientX - area.getBoundingClientRect().left;
  let press = null;
  const draggedRange = (event) => [press.x, xOf(event)].sort((a, b) => a - b);
  area.addEventListener("pointerdown", (event) => {
    const isOnScrollbar = xOf(event) > picture.scale.width;
    if (event.button !== 0 || isOnScrollbar) return;
    press = { x: xOf(event), row: picture.rows[event.target.closest("[data-row]")?.dataset.row] };
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointermove", (event) => {
    if (!press) return;
    const [left, right] = draggedRange(event).map((x) => Math.max(0, Math.min(x, picture.scale.width)));
    band.hidden = right - left < LEAST_DRAG;
    Object.assign(band.style, { left: `${left}px`, width: `${right - left}px` });
  });
  area.addEventListener("pointerup", (event) => {
    if (!press) return;
    if (!band.hidden) onRegion(draggedRange(event).map(picture.scale.position));
    else if (press.row) onRow(press.row);
  });
  area.addEventListener("lostpointercapture", () => {
    press = null;
    band.hidden = true;
  });
  window.addEventListener("resize", () => picture.scale?.width !== pictureWidth() && onResize());
}
