// The choice of corpus, metric and reference, and showing the page for it.

const RESIZE_PAUSE_MS = 200;
const holder = (section) => document.querySelector(`#${section} .figures`);

/** Show a corpus, by the wanted metric and reference as far as it has them. */
function choose(corpus, metric = scope.sheet?.metric, reference = scope.sheet?.reference) {
  const keepsReference = corpus === scope.corpus;
  scope.corpus = corpus;
  const verdict = scope.sheets.find((sheet) => sheet.verdict);
  const sheets = scope.sheets.filter((sheet) => sheet.metric === metric);
  const against = (name) => sheets.find((sheet) => sheet.reference === name);
  scope.sheet = (keepsReference && against(reference)) || against(verdict?.reference) || sheets[0] || verdict || scope.sheets[0];
  showScope();
  showFigures();
  return showTexts();
}

function showScope() {
  const { corpus, sheet, sheets } = scope;
  const metrics = [...new Map(sheets.map(({ metric, name }) => [metric, name]))];
  const references = sheets.filter(({ metric }) => metric === sheet.metric).map(({ reference }) => [reference, reference]);
  refill(
    document.getElementById("scope"),
    choice("Corpus", corpora.map((row) => [row.corpus, row.corpus]), corpus, choose),
    choice("Metric", metrics, sheet?.metric, (metric) => choose(corpus, metric)),
    choice("Reference", references, sheet?.reference, (reference) => choose(corpus, sheet.metric, reference)),
  );
  for (const answer of document.querySelectorAll(".answer")) answer.hidden = answer.dataset.corpus !== corpus;
  for (const button of document.querySelectorAll("[data-choose]")) {
    button.setAttribute("aria-pressed", button.dataset.choose === corpus);
  }
}

function showFigures() {
  for (const [section, figures] of Object.entries(report.sections)) {
    const elements = figures.map(figureElement);
    const absent = figures.filter((figure, number) => !elements[number] && figure.lacking);
    const remedy = (figure) => (scope.about.members ? `See the group's corpora. If they lack it too: ${figure.lacking}` : figure.lacking);
    if (figures.length) fill(holder(section), elements, lacking(absent.map((figure) => [figure.title, remedy(figure)])));
  }
}

async function showTexts() {
  const { corpus, about } = scope;
  holder("segments").setAttribute("aria-busy", true);
  const texts = await textsOf(corpus);
  if (corpus !== scope.corpus) return;
  holder("segments").removeAttribute("aria-busy");
  const remedy = about.members ? `A group has no texts of its own: choose one of ${about.members}.` : "The corpus could not be read.";
  fill(holder("residuals"), texts ? residualsFigure(texts) : lacking([["Residuals", remedy]]));
  fill(holder("segments"), texts ? segmentsFigure(texts) : lacking([["Segments", remedy]]));
}

function followReading() {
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
followReading();
// A corpus with a ranking makes a better opening than one without.
const isRanked = ({ corpus }) => report.sheets.some((sheet) => sheet.corpus === corpus && sheet.verdict);
await choose((corpora.find(isRanked) ?? corpora[0]).corpus);
document.body.classList.add("ready");
