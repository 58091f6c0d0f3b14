// The browser of segments: search, filters and sorting.

const PAGE_SEGMENTS = 5;
const EVERYTHING = Symbol("all outputs");

/** Shows a segment by its number. The browser that is on the page sets it. */
let showSegment = () => {};

function segmentsFigure(texts) {
  const { engines } = scope;
  const people = [...texts.systems.values()].filter((row) => row.role === "post_edit").map((row) => row.system);
  const outputs = [...engines, ...people];
  const view = { query: "", system: outputs[0], beside: outputs[1], filter: 0, order: 0, article: null, domain: null };
  const list = h("div");
  const controls = h("div.controls");
  const oninput = () => change({ query: search.value });
  const search = h("input", { type: "search", dir: "auto", placeholder: "Words, or #number", "data-focus": "search", oninput });
  const searchLabel = h("label", {}, "Search", search);

  const shown = () => distinct([view.system, ...(view.beside === EVERYTHING ? outputs : [view.beside])]).filter(Boolean);
  const { filters, orders } = criteria(texts, view, shown);

  function change(changes) {
    Object.assign(view, changes);
    const query = view.query.trim().normalize();
    const number = Number(query.match(/^#(\d+)$/)?.[1]);
    const pattern = number ? "" : query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const matches = number ? (segment) => segment.segment === number : searcher(texts, pattern, shown());
    const within = (segment) => ["article", "domain"].every((name) => !view[name] || segment[name] === view[name]);
    const found = texts.segments.filter((s) => within(s) && matches(s) && filters[view.filter][1](s));
    const keys = new Map(found.map((segment) => [segment, orders[view.order][1](segment)]));
    const key = (segment) => (Number.isFinite(keys.get(segment)) ? keys.get(segment) : Number.MAX_VALUE);
    showPage(found.sort((a, b) => key(a) - key(b)), pattern, 0);
  }

  function showPage(found, pattern, first) {
    const go = (next) => {
      showPage(found, pattern, next);
      list.scrollIntoView();
    };
    refill(
      list,
      h("p.pager", { role: "status" }, `${count(found.length)} of ${count(texts.segments.length)} segments match.`),
      found.slice(first, first + PAGE_SEGMENTS).map((segment) => card(texts, segment, shown(), pattern)),
      pager(first, PAGE_SEGMENTS, found.length, go),
    );
  }

  function showControls() {
    const select = (label, name, options) => menu(label, options, view[name], (value) => change({ [name]: value }));
    const names = (values) => values.map((value) => [value, value]);
    const numbered = (entries) => entries.map(([words], number) => [number, words]);
    const optionsOf = (name) => {
      const values = distinct(texts.segments.map((segment) => segment[name])).filter(Boolean);
      return values.length > 1 ? [[null, "any"], ...names(values)] : [];
    };
    fill(
      controls,
      searchLabel,
      select("Engine", "system", names(outputs)),
      outputs.length > 1 && select("beside", "beside", [...names(outputs), [EVERYTHING, "all the others"]]),
      select("Show", "filter", numbered(filters)),
      select("Domain", "domain", optionsOf("domain")),
      select("Article", "article", optionsOf("article")),
      select("Sort by", "order", numbered(orders)),
    );
  }

  showSegment = (number) => {
    search.value = `#${number}`;
    change({ query: search.value, filter: 0, article: null, domain: null });
    showControls();
    search.focus({ preventScroll: true });
    controls.scrollIntoView();
  };
  showControls();
  change({});
  const note = "Marks show how an output differs from the reference; point at one to see what the reference has.";
  const tables = provenance("translations", scope.metricRow, ["with segment_scores, edits and findings"]);
  return h("figure", { id: "browser" }, caption("Side by side", note), texts.sampleNotice, controls, legend(), list, tables);
}

/** Whether the source, a reference or one of the shown outputs has the pattern. */
function searcher(texts, pattern, systems) {
  if (!pattern) return () => true;
  const wanted = new RegExp(pattern, "iu");
  const references = [...texts.systems.values()].filter((row) => row.role === "reference").map((row) => row.system);
  const names = [...references, ...systems];
  return ({ source, rows }) => wanted.test(source) || names.some((name) => wanted.test(texts.text(rows.get(name)) ?? ""));
}

/** The filters and the sort keys, each with its label. Most concern the chosen engine. */
function criteria(texts, view, shown) {
  const scores = texts.scoresOf(scope.metricRow);
  const signedScore = (segment, name) => (scores[segment.rows.get(name)] ?? NaN) * (scope.metricRow?.higher_is_better ? 1 : -1);
  const lead = (segment) => signedScore(segment, view.system) - signedScore(segment, shown()[1]);
  const own = (segment) => segment.rows.get(view.system);
  const findings = (segment) => texts.findings.indicesOf("row", own(segment)).length;
  const withEdit = (kind) => [
    `with an edit: ${report.classes[kind]}`,
    (segment) => texts.editsOf(own(segment)).some((edit) => edit.kind === kind),
  ];
  const filters = [
    ["all segments", () => true],
    ["where the outputs differ", ({ rows }) => distinct(shown().map((name) => texts.text(rows.get(name)))).length > 1],
    ["with a quality finding", findings],
    ...(texts.edits.length ? EDIT_KINDS.map(withEdit) : []),
  ];
  const byScore = [
    ["worst score", (segment) => signedScore(segment, view.system)],
    ["best score", (segment) => -signedScore(segment, view.system)],
    ["furthest behind", lead],
    ["furthest ahead", (segment) => -lead(segment)],
  ];
  const orders = [
    ["number", (segment) => segment.segment],
    ...(scores.length ? byScore : []),
    ["most findings", (segment) => -findings(segment)],
    ["longest", (segment) => -segment.source.length],
  ];
  return { filters, orders };
}
