// The choice of corpus, metric and reference, and showing the page for it.

const RESIZE_PAUSE_MS = 200;
const figuresOf = (section) => document.querySelector(`#${section} .figures`);

/** The metric that the reader turned to. A primary one is no choice: each corpus has its own. */
const chosenMetric = () => (scope.metricRow?.verdict ? undefined : scope.metricRow?.metric);

/** Show a corpus, keeping the chosen metric and reference if it has them. */
function choose(corpus, metric = chosenMetric(), reference = scope.metricRow?.reference) {
  const keepsReference = corpus === scope.corpus;
  scope.corpus = corpus;
  const primary = scope.metricRows.find((metricRow) => metricRow.verdict);
  const metricRows = scope.metricRows.filter((metricRow) => metricRow.metric === metric);
  const against = (name) => metricRows.find((metricRow) => metricRow.reference === name);
  scope.metricRow = (keepsReference && against(reference)) || against(primary?.primary_reference) || metricRows[0] || primary || scope.metricRows[0];
  showScope();
  showFigures();
  return showTexts();
}

function showScope() {
  const { corpus, metricRow, metricRows } = scope;
  const metrics = [...new Map(metricRows.map(({ metric, name }) => [metric, name]))];
  const references = metricRows.filter(({ metric }) => metric === metricRow.metric).map(({ reference }) => [reference, reference]);
  refill(
    document.getElementById("scope"),
    menu("Corpus", corpora.map((row) => [row.corpus, row.corpus]), corpus, choose),
    menu("Metric", metrics, metricRow?.metric, (metric) => choose(corpus, metric)),
    menu("Reference", references, metricRow?.reference, (reference) => choose(corpus, metricRow.metric, reference)),
  );
  for (const answer of document.querySelectorAll(".answer")) answer.hidden = answer.dataset.corpus !== corpus;
  for (const button of document.querySelectorAll("[data-choose]")) {
    button.setAttribute("aria-pressed", button.dataset.choose === corpus);
  }
}

function showFigures() {
  for (const [section, figures] of Object.entries(report.sections)) {
    const elements = figures.map(figureElement);
    const absent = figures.filter((figure, number) => !elements[number] && figure.remedy);
    const remedy = (figure) => (scope.corpusRow.members ? `See the group's corpora. If it is missing there too: ${figure.remedy}` : figure.remedy);
    if (figures.length) fill(figuresOf(section), elements, unavailable(absent.map((figure) => [figure.title, remedy(figure)])));
  }
}

async function showTexts() {
  const { corpus, corpusRow } = scope;
  figuresOf("segments").setAttribute("aria-busy", true);
  const texts = await textsOf(corpus);
  if (corpus !== scope.corpus) return;
  figuresOf("segments").removeAttribute("aria-busy");
  const remedy = corpusRow.members ? `A group has no texts of its own: choose one of ${corpusRow.members}.` : "The corpus could not be read.";
  fill(figuresOf("residuals"), texts ? residualsFigure(texts) : unavailable([["Residuals", remedy]]));
  fill(figuresOf("segments"), texts ? segmentsFigure(texts) : unavailable([["Segments", remedy]]));
}

function highlightCurrentSection() {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        document.querySelector(`nav [href="#${target.id}"]`).ariaCurrent = isIntersecting ? "true" : null;
      }
    },
    { rootMargin: "-30% 0px -69%" },
  );
  for (const section of document.querySelectorAll("section")) observer.observe(section);
}

for (const button of document.querySelectorAll("[data-choose]")) {
  button.addEventListener("click", () => choose(button.dataset.choose));
}
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(refitCharts, RESIZE_PAUSE_MS);
});
highlightCurrentSection();
// A corpus with a ranking makes a better opening than one without.
const isRanked = ({ corpus }) => report.metric_rows.some((metricRow) => metricRow.corpus === corpus && metricRow.verdict);
await choose((corpora.find(isRanked) ?? corpora[0]).corpus);
document.body.classList.add("ready");
