// The table of hits. A view is what report.js makes of the reader's choices: its rows, columns and order.

function showTable(view, listed) {
  for (const row of listed) row.element ??= rowElement(row, view);
  const lines = document.createDocumentFragment();
  for (const row of listed) lines.append(row.element, ...(row.details ? [row.details] : []));
  byId("hits").replaceChildren(lines);
  byId("headings").replaceChildren(...view.columns.map((column) => heading(column, view.sort)));
  byId("hit-count").textContent = countText(view, listed);
  byId("applied-filters").textContent = view.description && `Filters: ${view.description}`;
  byId("more-hits").hidden = listed.length === view.rows.length;
  byId("table").hidden = view.rows.length === 0;
  byId("no-match").hidden = view.rows.length > 0;
}

function countText({ rows, total, kind, description }, listed) {
  const all = counted(total, kind), verb = rows.length === 1 ? "matches" : "match";
  const matching = description ? `${commas(rows.length)} of ${all} ${verb}` : all;
  return listed.length < rows.length ? `${matching}, ${commas(listed.length)} shown` : matching;
}

function heading({ key, heading: text }, sort) {
  const cell = html("th", { class: key, scope: "col", "data-key": key }, html("button", {}, text));
  if (key === sort.key) cell.setAttribute("aria-sort", sort.sign > 0 ? "ascending" : "descending");
  return cell;
}

function rowElement(row, { columns, result }) {
  const cell = (column) => html("td", { class: column.key, "data-heading": column.heading },
    column.cell?.(row) ?? commas(column.value(row)));
  const element =
    html("tr", { class: "hit", title: row.hit.title, tabindex: 0, "aria-expanded": false }, columns.map(cell));
  element.addEventListener("click", () => {
    const endsSelection = !getSelection().isCollapsed && getSelection().containsNode(element, true);
    if (!endsSelection) toggleDetails(row, result);
  });
  element.addEventListener("keydown", (event) => event.key === "Enter" && toggleDetails(row, result));
  return element;
}

function toggleDetails(row, { letters, search }) {
  if (row.details) {
    row.details.remove();
    row.details = null;
  } else {
    row.details = html("tr", { class: "details" },
      html("td", { colspan: row.element.children.length }, rowDetails(row, letters, search)));
    row.element.after(row.details);
  }
  row.element.setAttribute("aria-expanded", row.details !== null);
}

// A browser copies cells as they are laid out, which depends on the window's width. Rows selected by hand
// become a line each instead, with ID and description in cells of their own.
function copyRows(event) {
  const selection = getSelection();
  const isSelected = (node) => selection.containsNode(node, true);
  if (![selection.anchorNode, selection.focusNode].every((node) => byId("table").contains(node))) return;
  const lines = [...byId("table").rows].filter(isSelected);
  if (lines.length < 2 || lines.some((line) => line.matches(".details"))) return;
  const texts = (cell) => {
    if (!cell.matches(".title")) return [cell.textContent];
    if (cell.matches("th")) return [cell.textContent, "Description"];
    const { id, description } = readTitle(cell.parentNode.title);
    return [asText(id), asText(description)];
  };
  event.clipboardData.setData("text/plain", tabSeparated(lines.map((line) => [...line.cells].flatMap(texts))));
  event.preventDefault();
}
