// A figure of `sections/*.toml`: its rows for the chosen scope, as a chart and a table.

const MENU_LABELS = { system: "Engine", system_a: "Text", kind: "Class", scope: "Among", outcome: "Time" };
const CODED_MENUS = ["task", "outcome", "role"];

/** The figure's element, or null if it has no rows. */
function figureElement(figure) {
  const frame = frames[figure.table];
  const follows = (name) => frame.names.includes(name) && !figure.across.includes(name) && !(name in figure.menus);
  // A table of no single metric, such as the error classes, needs a real reference.
  const chosen = follows("metric") ? scope.key : { ...scope.key, reference: scope.reference };
  const key = Object.fromEntries(Object.entries(chosen).filter(([name]) => follows(name)));
  // Where metrics stand side by side, those that read no reference join the others.
  const beside = figure.across.includes("metric") && "reference" in key ? [key.reference, "none"] : null;
  if (beside) delete key.reference;
  const rows = frame
    .where({ ...key, ...figure.where })
    .filter((row) => !beside || beside.includes(row.reference))
    .filter((row) => Object.entries(figure.unless).every(([name, value]) => row[name] !== value));
  if (!rows.length) return null;

  const element = h(figure.half_width ? "figure.half" : "figure", { id: figure.name });
  const wanted = { ...figure.menus, reference: chosen.reference };
  const show = () => {
    const picked = applyMenus(figure, rows, wanted, show);
    refill(
      element,
      caption(figure.title, figure.note),
      picked.controls.length > 0 && h("div.controls", {}, picked.controls),
      figureBody(figure, picked.rows, picked.words),
    );
  };
  show();
  return element;
}

/** Narrow the rows by each of the figure's menus in turn. */
function applyMenus(figure, rows, wanted, show) {
  const [controls, words] = [[], []];
  for (const column of Object.keys(figure.menus)) {
    const values = distinct(rows.map((row) => row[column]));
    const chosen = values.includes(wanted[column]) ? wanted[column] : values[0];
    const label = MENU_LABELS[column] ?? column[0].toUpperCase() + column.slice(1);
    const choose = (value) => {
      wanted[column] = value;
      show();
    };
    controls.push(menu(label, values.map((value) => [value, CODED_MENUS.includes(column) ? spaced(value) : value]), chosen, choose));
    if (chosen != null) words.push(`${label}: ${chosen}`);
    rows = rows.filter((row) => row[column] === chosen);
  }
  return { rows, words, controls: controls.filter(Boolean) };
}

function figureBody(figure, rows, picked) {
  const metricRow = metricRowOf(figure, rows);
  const options = { title: figure.title, descriptions: report.descriptions[figure.table], decimals: metricRow?.decimals };
  const listing = () => table(rows, figure.columns, options);
  const isFlat = figure.must_vary && distinct(rows.map((row) => row[figure.must_vary])).length < 2;
  const isBlank = figure.chart.value && rows.every((row) => row[figure.chart.value] == null);
  if (!figure.spec || isFlat || isBlank) return [listing(), provenance(figure.table, metricRow, picked)];

  const formats = Object.entries(figure.columns).map(([name, heading]) => {
    const format = formatter(name, rows.map((row) => row[name]), metricRow?.decimals);
    return (row) => row[name] != null && [heading, format(row[name])];
  });
  const describe = (row) => formats.map((format) => format(row)).filter(Boolean);
  const drawn = chart(figure.spec, rows, { metricRow: metricRow ?? scope.metricRow, describe });
  const isCut = rows.some((row) => row.position > figure.top);
  const remarks = [...picked, isCut && `The chart shows the first ${figure.top} engines`].filter(Boolean);
  const subtitle = [[scope.corpus, ...remarks, `table ${figure.table}`].join(" · "), metricRow?.caption ?? ""];
  const folded = h("div", { hidden: "" });
  const toggle = ({ target }) => {
    folded.hidden = !folded.hidden;
    target.setAttribute("aria-expanded", !folded.hidden);
    target.textContent = folded.hidden ? "Show the table" : "Hide the table";
    fill(folded, listing());
  };
  const opener = h("button.link", { onclick: toggle, "aria-expanded": "false" }, "Show the table");
  const actions = h("div.actions", {}, opener, saveButtons(drawn.complete, figure.name, figure.title, subtitle));
  return [drawn.element, actions, folded, provenance(figure.table, metricRow, remarks)];
}

/** The row of `metrics` that all these rows are scores of, if there is one. */
function metricRowOf(figure, rows) {
  const [{ reference, metric }] = rows;
  const isOne = rows.every((row) => row.metric === metric && row.reference === reference);
  return isOne ? scope.metricRows.find((s) => s.metric === metric && s.reference === reference) : undefined;
}

/** The line under a figure: its table, its metric's direction and signature, and any remarks. */
function provenance(name, metricRow, remarks = []) {
  const abridged = report.abridged[name] && `Of each corpus, this page holds ${report.abridged[name]}`;
  const parts = [metricRow?.caption, ...remarks, abridged].filter(Boolean);
  return h("p.source", {}, "Table ", h("code", {}, name), parts.map((part) => ` · ${part}`));
}
