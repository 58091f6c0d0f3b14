// A table that sorts and pages.

const PAGE_ROWS = 10;
// Up to this many rows are shown at once, as a pager would save little.
const WHOLE_ROWS = 16;
const SHORT_TEXT = 28;
const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  return typeof a === "string" ? collator.compare(a, b) : a - b;
}

/** `headings` maps columns to their titles. A column with no value at all is left out. */
function table(rows, headings, { title, descriptions = {}, decimals, openSegment = showSegment }) {
  const columns = Object.keys(headings)
    .map((name) => ({ name, values: rows.map((row) => row[name]) }))
    .filter(({ values }) => values.some((value) => value != null))
    .map(({ name, values }) => ({
      name,
      format: formatter(name, values, decimals),
      language: columnLanguage(name),
      kind: kindOf(values),
    }));
  const size = rows.length <= WHOLE_ROWS ? WHOLE_ROWS : PAGE_ROWS;
  const element = h("div");
  let [sorted, sortedBy, direction] = [rows, null, 1];

  function sort(name) {
    [sortedBy, direction] = [name, sortedBy === name ? -direction : 1];
    const absent = (row) => row[name] == null;
    sorted = [...rows].sort((a, b) =>
      absent(a) || absent(b) ? absent(a) - absent(b) : direction * compare(a[name], b[name]),
    );
    show(0);
  }

  function heading({ name, kind, language }) {
    const order = name === sortedBy && (direction > 0 ? "ascending" : "descending");
    const button = h("button.link", { onclick: () => sort(name), "data-focus": name }, headings[name]);
    const attributes = { scope: "col", title: descriptions[name], "aria-sort": order };
    return h(`th.${language.dir === "rtl" ? "number" : kind}`, attributes, button);
  }

  function cell(row, { name, format, kind, language }) {
    const words = format(row[name]);
    const opener = name === "segment" && h("button.link", { onclick: () => openSegment(row[name]) }, words);
    return h(`td.${kind}`, language, opener || words);
  }

  function show(first) {
    const body = sorted.slice(first, first + size).map((row) => h("tr", {}, columns.map((c) => cell(row, c))));
    const grid = h("table", {}, h("thead", {}, h("tr", {}, columns.map(heading))), h("tbody", {}, body));
    refill(
      element,
      h("div.scroller", { role: "region", "aria-label": title }, grid),
      pager(first, size, rows.length, show),
    );
  }

  show(0);
  return element;
}

function kindOf(values) {
  if (values.some((value) => typeof value === "number")) return "number";
  return values.some((value) => value?.length > SHORT_TEXT) ? "long" : "short";
}
