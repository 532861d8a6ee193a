// Speaking and screen time, added up by the server: a chart, and a table to sort.

const shareText = (share) => `${(100 * share).toFixed(1)}%`;
const TOTALS_BY = { person: "Person", role: "Role", "person,role": "Person and role" };
const TOTALS_COLUMNS = {
  person: { heading: "Person" },
  role: { heading: "Role" },
  speaking_s: { heading: "Heard", text: lasting },
  speaking_share: { heading: "Share", text: shareText },
  corrected_share: { heading: "Estimate", text: (share, { low, high }) => [shareText(share), h("small.muted", null, ` ${Math.floor(100 * low)}–${Math.ceil(100 * high)}`)] },
  visible_s: { heading: "Seen", text: lasting },
  videos: { heading: "Videos", text: grouped },
};
const CHART_ROWS = 12;

async function totalsView(place) {
  const by = Object.hasOwn(TOTALS_BY, place.get("by")) ? place.get("by") : "person";
  const totals = await ask("totals", { by });
  const rows = totals.rows.map((row) => Object.fromEntries(totals.columns.map((column, i) => [column, row[i]])));
  const columns = Object.keys(TOTALS_COLUMNS).filter((column) => totals.columns.includes(column));
  const names = new Map(catalogue.names.map((one) => [one.name, one]));
  const nameIn = (row) => names.get(row.person) ?? names.get(row.person?.replace(/ \(\d+\)$/, "")); // a namesake has a number
  const colourIn = (row) => DATA.roles.find((role) => role === row.role) ?? colourOf(nameIn(row) ?? {});
  const body = h("div.sums");

  function cell(row, column) {
    const { text } = TOTALS_COLUMNS[column];
    if (text) return h("span.figure", { role: "cell" }, row[column] === null ? "–" : text(row[column], row));
    const isLink = column === "person" && nameIn(row);
    return h("span.one-line", { role: "cell" }, isLink ? h("a", { href: address({ name: nameIn(row).key }) }, isolated(row.person)) : isolated(row[column]));
  }

  function chart(measure) {
    const top = rows.filter((row) => (row.person ? nameIn(row) : row.role !== "(unanalysed)")).sort((a, b) => b[measure] - a[measure]).slice(0, CHART_ROWS);
    const most = Math.max(1, ...top.flatMap((row) => [row.speaking_s, row.visible_s]));
    const length = (kind, seconds) => h(`i.${kind}`, { style: `width:${percent(seconds / most)}` });
    return h("figure.chart", null,
      h("figcaption.muted", null, `${measure === "visible_s" ? "Seen" : "Heard"} the longest`,
        h("span.key", null, h("i.heard"), "heard"), h("span.key", null, h("i.seen"), "seen")),
      top.map((row) => h(`div.${colourIn(row)}`, null,
        h("span.one-line", null, isolated(by.split(",").map((key) => row[key]).join(", "))),
        h("span.lengths", null, length("seen", row.visible_s), length("heard", row.speaking_s)),
        h("small.muted", null, lasting(row[measure])))),
      h("p.facts", null, DATA.roles.map(roleChip)));
  }

  /** Figures sort from the largest and names from A, until the same heading is pressed again. */
  function draw(sort, isReversed) {
    const isFigure = Boolean(TOTALS_COLUMNS[sort].text);
    const { compare } = new Intl.Collator();
    rows.sort((a, b) => (isReversed ? -1 : 1) * (isFigure ? b[sort] - a[sort] : compare(a[sort], b[sort])));
    const heading = (column) => h(TOTALS_COLUMNS[column].text ? "span.figure" : "span",
      { role: "columnheader", "aria-sort": column === sort && (isFigure === isReversed ? "ascending" : "descending") },
      h("button.link", { "data-key": column, onclick() {
        const reversed = column === sort && !isReversed;
        noteInAddress({ sort: column, reversed });
        draw(column, reversed);
      } }, TOTALS_COLUMNS[column].heading));
    refill(body, chart(sort === "visible_s" ? sort : "speaking_s"),
      h("div.table", { role: "table", style: `--keys:${by.split(",").length};--figures:${columns.length - by.split(",").length}` },
        h("div", { role: "row" }, columns.map(heading)),
        paged("ul.rows", rows, PAGE_SIZE, (row) => h("div", { role: "row" }, columns.map((column) => cell(row, column))))));
  }

  draw(columns.includes(place.get("sort")) ? place.get("sort") : "speaking_s", place.get("reversed") === "true");
  return {
    title: "Totals",
    content: h("section", null,
      h("header", null, h("h1", null, "Totals"), h("p.switch", null, Object.entries(TOTALS_BY).map(([key, label]) => (
        h("a", { href: address({ list: "totals", by: key }), "aria-current": String(key === by) }, label))))),
      body, totals.notes.slice(0, PAGE_SIZE).map((note) => h("p.muted", null, note))),
  };
}
