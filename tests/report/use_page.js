// Uses the HTML report as a reader would, and leaves what it saw in the page as JSON.
window.addEventListener("load", async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const ranks = () => texts(".hit .rank").map(Number);
  const type = (selector, value) => {
    all(selector)[0].value = value;
    all(selector)[0].dispatchEvent(new Event("input", { bubbles: true }));
  };
  const unfoldAll = () => {
    for (const row of all(".hit")) row.click();
    return {
      title: `${texts("#query-id")} ${texts("#query-description")}`,
      facts: texts("#query-facts")[0],
      subjects: texts(".details td > p"),
      organisms: texts(".organism"),
      blocks: texts(".details pre"),
      spans: all("#results:not([hidden]) .span").length,
      diagonals: all(".dot-plot").map((plot) => plot.querySelectorAll(".diagonal").length),
    };
  };
  const choose = (index) => new Promise((resolve) => {
    window.addEventListener("hashchange", resolve, { once: true });
    all("#queries a")[index].click();
  });

  const seen = { queries: [unfoldAll()] };
  all("th.length")[0].click();
  seen.longestFirst = ranks();
  all("th.length")[0].click();
  seen.shortestFirst = ranks();
  type("[name=text]", "QUERY= end");
  seen.byTitle = ranks();
  type("[name=text]", "coli");
  seen.byOrganism = ranks();
  type("[name=text]", "");
  type("[name=cover]", "90");
  seen.byCover = ranks();
  type("[name=cover]", "");
  await choose(1);
  seen.queries.push(unfoldAll());
  await choose(2);
  seen.withoutHits = [texts("#query-facts")[0], all("#results")[0].hidden];
  type("#query-filter", "<img");
  seen.foundQueries = texts("#queries b");
  seen.injected = all("img").length + Number(document.title === "x");
  document.body.textContent = `SEEN:${encodeURIComponent(JSON.stringify(seen))}:`;
});
