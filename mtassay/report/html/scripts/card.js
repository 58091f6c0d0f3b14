// One segment: its source and references, and under them the outputs side by side.

function card(texts, segment, systems, pattern = "") {
  const references = [...segment.rows.keys()].filter((name) => texts.systems.get(name)?.role === "reference");
  // A post-edit is shown beside the outputs when they are scored against it.
  const isScoredAgainst = ({ system, parent }) =>
    system === scope.reference || (scope.reference === "post_edit" && systems.includes(parent));
  const postEdits = [...texts.systems.values()].filter(isScoredAgainst).map((row) => row.system);
  const above = distinct([...references, ...postEdits]).filter((name) => segment.rows.has(name));
  const below = systems.filter((name) => !above.includes(name));
  const origin = [segment.domain, segment.article].filter(Boolean).join(" · ");
  const sourceText = h("p.text", language("source"), markSpans(segment.source, searchSpans(segment.source, pattern)));
  const translations = (names) => names.map((name) => translation(texts, segment, name, pattern));
  return h(
    "article.card",
    { "data-segment": segment.segment },
    h("header", {}, h("strong", {}, `Segment ${count(segment.segment)}`), h("small", { dir: "auto" }, origin)),
    h("div.texts", {}, h("div.version", {}, h("header", {}, "Source"), sourceText), h("div", {}, translations(above))),
    below.length > 0 && h("div.texts", {}, translations(below)),
  );
}

function translation(texts, segment, system, pattern) {
  const row = segment.rows.get(system);
  const role = { reference: "Reference ", post_edit: "Post-edit " }[texts.systems.get(system)?.role];
  const name = h("span", {}, role, h("bdi", {}, system));
  if (row === undefined) return h("div.version", {}, h("header", {}, name), h("small", {}, "No translation."));

  const { text, translator, seconds } = texts.translations.row(row);
  const findings = texts.findingsOf(row);
  // A finding about the whole segment is listed, but marks no word.
  const local = findings.filter(({ length }) => length < [...text].length);
  const spans = [
    ...searchSpans(text, pattern),
    ...editSpans(texts, segment, row),
    ...local.map((finding) => ({ ...finding, kind: "finding", title: finding.message })),
  ];
  const work = [translator, seconds != null && `${fixed(seconds, 0)} s`].filter(Boolean).join(", ");
  const findingItems = findings.map(({ kind, severity, message }) =>
    h("li", {}, h("b", {}, `⚑ ${spaced(kind)}, ${severity}: `), message),
  );
  const everyScore = h("ul", { hidden: "" });
  return h(
    "div.version",
    { "data-system": system },
    h("header", {}, name, scoreButton(texts, row, everyScore) || h("span", {}, work)),
    h("p.text", language("target"), markSpans(text, spans)),
    everyScore,
    findingItems.length > 0 && h("ul", {}, findingItems),
  );
}

/** The translation's score by the chosen metric. Pressing it lists the other metrics'. */
function scoreButton(texts, row, list) {
  const score = texts.scoresOf(scope.metricRow)[row];
  if (score == null) return null;
  const onclick = ({ currentTarget }) => {
    const metricRows = scope.metricRows.filter((metricRow) => [scope.reference, "none"].includes(metricRow.reference));
    const scores = metricRows.map((metricRow) => [metricRow, texts.scoresOf(metricRow)[row]]).filter(([, value]) => value != null);
    fill(list, h("li", {}, scores.map(([metricRow, value]) => `${metricRow.name} ${fixed(value, metricRow.decimals)}`).join(" · ")));
    list.hidden = !list.hidden;
    currentTarget.setAttribute("aria-expanded", !list.hidden);
  };
  const attributes = { onclick, title: "Show every metric's score", "aria-expanded": "false" };
  return h("button.link", attributes, `${scope.metricRow.name} `, h("span.score", {}, fixed(score, scope.metricRow.decimals)));
}
