// A figure of `sections/*.toml`: its rows for the chosen scope, as a chart and a table.

const PICK_LABELS = { system: "Engine", system_a: "Text", kind: "Class", scope: "Among", outcome: "Time" };
const CODED_PICKS = ["task", "outcome", "role"];

/** The figure's element, or null if it has no rows. */
function figureElement(figure) {
  const frame = frames[figure.table];
  const follows = (name) => frame.names.includes(name) && !figure.across.includes(name) && !(name in figure.picks);
  const key = Object.fromEntries(Object.entries(scope.key).filter(([name]) => follows(name)));
  const rows = frame
    .where({ ...key, ...figure.where })
    .filter((row) => Object.entries(figure.unless).every(([name, value]) => row[name] !== value));
  if (!rows.length) return null;

  const element = h(figure.half ? "figure.half" : "figure", { id: figure.name });
  const wanted = { ...figure.picks, reference: scope.sheet?.reference };
  const show = () => {
    const picked = pick(figure, rows, wanted, show);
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

/** Narrow the rows by each of the figure's picks in turn. */
function pick(figure, rows, wanted, show) {
  const [controls, words] = [[], []];
  for (const column of Object.keys(figure.picks)) {
    const values = distinct(rows.map((row) => row[column]));
    const chosen = values.includes(wanted[column]) ? wanted[column] : values[0];
    const label = PICK_LABELS[column] ?? column[0].toUpperCase() + column.slice(1);
    const choose = (value) => {
      wanted[column] = value;
      show();
    };
    controls.push(choice(label, values.map((value) => [value, CODED_PICKS.includes(column) ? spaced(value) : value]), chosen, choose));
    if (chosen != null) words.push(`${label}: ${chosen}`);
    rows = rows.filter((row) => row[column] === chosen);
  }
  return { rows, words, controls: controls.filter(Boolean) };
}

function figureBody(figure, rows, picked) {
  const sheet = sheetOf(figure, rows);
  const options = { title: figure.title, descriptions: report.descriptions[figure.table], decimals: sheet?.decimals };
  const listing = () => table(rows, figure.columns, options);
  const isFlat = figure.varying && distinct(rows.map((row) => row[figure.varying])).length < 2;
  const isBlank = figure.chart.value && rows.every((row) => row[figure.chart.value] == null);
  if (!figure.spec || isFlat || isBlank) return [listing(), source(figure.table, sheet, picked)];

  const formats = Object.entries(figure.columns).map(([name, heading]) => {
    const format = formatter(name, rows.map((row) => row[name]), sheet?.decimals);
    return (row) => row[name] != null && [heading, format(row[name])];
  });
  const describe = (row) => formats.map((format) => format(row)).filter(Boolean);
  const drawn = chart(figure.spec, rows, { sheet: sheet ?? scope.sheet, describe });
  const isCut = rows.some((row) => row.place > figure.top);
  const remarks = [...picked, isCut && `The chart shows the first ${figure.top} engines`].filter(Boolean);
  const subtitle = [[scope.corpus, ...remarks, `table ${figure.table}`].join(" · "), sheet?.caption ?? ""];
  const folded = h("div", { hidden: "" });
  const toggle = ({ target }) => {
    folded.hidden = !folded.hidden;
    target.setAttribute("aria-expanded", !folded.hidden);
    target.textContent = folded.hidden ? "Show the table" : "Hide the table";
    fill(folded, listing());
  };
  const opener = h("button.link", { onclick: toggle, "aria-expanded": "false" }, "Show the table");
  const actions = h("div.actions", {}, opener, saveButtons(drawn.complete, figure.name, figure.title, subtitle));
  return [drawn.element, actions, folded, source(figure.table, sheet, remarks)];
}

/** The row of `metrics` that all these rows are scores of, if there is one. */
function sheetOf(figure, rows) {
  const [{ reference, metric }] = rows;
  const isOne = rows.every((row) => row.metric === metric && row.reference === reference);
  return isOne ? scope.sheets.find((s) => s.metric === metric && s.reference === reference) : undefined;
}

/** The line under a figure: its table, its metric's direction and signature, and any remarks. */
function source(name, sheet, remarks = []) {
  const abridged = report.abridged[name] && `Of each corpus, this page holds ${report.abridged[name]}`;
  const parts = [sheet?.caption, ...remarks, abridged].filter(Boolean);
  return h("p.source", {}, "Table ", h("code", {}, name), parts.map((part) => ` · ${part}`));
}
