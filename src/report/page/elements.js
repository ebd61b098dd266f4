// Makes elements and their text. Text only ever enters the page as text nodes.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const byId = (id) => document.getElementById(id);

const NUMBER_FORMAT = new Intl.NumberFormat("en-US");
const commas = (number) => NUMBER_FORMAT.format(number);
const counted = (count, one, many = `${one}s`) => `${commas(count)} ${count === 1 ? one : many}`;
const joined = (facts) => facts.filter(Boolean).join(" · ");

function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);  // The browser reads it some time after the click.
}

// Laying out is what takes time, so long lists grow by this many entries on request.
const MORE_ENTRIES = 500;
