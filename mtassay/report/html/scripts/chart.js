// Drawing charts one at a time, those in view first, and saving them.

const SAVED = { width: 720, padding: 16, scale: 2 };
const NARROW = 480;

const library = unpack("library").then((code) => {
  document.head.append(h("script", {}, `(() => {${code}\n})()`));
});
const waiting = new Map();
const views = new Map();
let isDrawing = false;

/** An element that will hold the chart. `describe` gives a row's tooltip; `onclick` gets a row. */
function chart(spec, rows, { metricRow, describe, onclick }) {
  const element = h("div.chart");
  const complete = { ...spec, data: { values: rows }, params: metricRow?.params ?? [] };
  waiting.set(element, () => draw(element, complete, describe, onclick));
  drawWaiting();
  return { element, complete };
}

async function drawWaiting() {
  if (isDrawing) return;
  isDrawing = true;
  document.body.setAttribute("aria-busy", true);
  await library;
  while (waiting.size) {
    // Yield between charts, so that the page stays responsive.
    await new Promise((resume) => setTimeout(resume));
    const distance = (element) => Math.abs(element.getBoundingClientRect().top);
    const [element] = [...waiting.keys()].sort((a, b) => distance(a) - distance(b));
    const work = waiting.get(element);
    waiting.delete(element);
    if (element.isConnected) await work().catch(console.error);
  }
  for (const [element, { view }] of views) {
    if (!element.isConnected && views.delete(element)) view.finalize();
  }
  document.body.removeAttribute("aria-busy");
  isDrawing = false;
}

async function draw(element, spec, describe, onclick) {
  // Set on the compiled chart, as Vega-Lite warns of fitting one whose height follows its rows.
  const fitted = { width: element.clientWidth, autosize: { type: "fit-x", contains: "padding" } };
  const patch = (compiled) => (spec.width ? compiled : { ...compiled, ...fitted });
  const narrow = element.clientWidth < NARROW;
  const config = { axisY: narrow ? { labelLimit: 110 } : {}, legend: { columns: narrow ? 2 : 3 } };
  const formatTooltip = (row, escape) =>
    `<table>${describe(row)
      .map(([name, value]) => `<tr><td class="key">${escape(name)}</td><td>${escape(value)}</td></tr>`)
      .join("")}</table>`;
  const options = { renderer: "svg", patch, actions: false, defaultStyle: false, config, tooltip: { formatTooltip } };
  const { view } = await vegaEmbed(element, { width: element.clientWidth, ...spec, background: null }, options);
  if (onclick) view.addEventListener("click", (_, item) => item?.datum && onclick(item.datum));
  const redraw = () => draw(element, spec, describe, onclick);
  views.get(element)?.view.finalize();
  views.set(element, { view, redraw, width: element.clientWidth });
}

function refitCharts() {
  for (const [element, { redraw, width }] of views) {
    if (element.clientWidth !== width) waiting.set(element, redraw);
  }
  drawWaiting();
}

/** Buttons that save the chart on white, with its title and with these lines under it. */
function saveButtons(spec, name, text, subtitle) {
  async function save(fileType) {
    await library;
    const titled = { width: SAVED.width, ...spec, padding: SAVED.padding, title: { text, subtitle } };
    const { view, finalize } = await vegaEmbed(h("div"), titled, { actions: false, tooltip: false });
    const href = await view.toImageURL(fileType, fileType === "png" ? SAVED.scale : 1);
    h("a", { href, download: `${name}.${fileType}` }).click();
    finalize();
  }
  return ["svg", "png"].map((fileType) => h("button.link", { onclick: () => save(fileType) }, `Save ${fileType.toUpperCase()}`));
}
