// The difference between two engines on each segment, and the segment that the reader opens.

const OUTLIER_SDS = Math.max(...Object.values(report.band_lines));
const RESIDUAL_COLUMNS = {
  segment: "Segment",
  outlier: "Outlier",
  residual: "Difference",
  z_length: "SDs for its length",
  source: "Source",
};

/** The pair's row of `residual_bands`, reversed if it is stored the other way. */
function bandOf(bands, system, baseline) {
  const stored = (a, b) => bands.find((band) => band.system === a && band.baseline === b);
  const reversed = stored(baseline, system);
  return stored(system, baseline) ?? (reversed && { ...reversed, mean: -reversed.mean, reversed: true });
}

function residualPoints(texts, band, system, baseline) {
  const { cap, higher_is_better: higher, reference, metric } = scope.metricRow;
  const scores = texts.scoresOf(scope.metricRow);
  const stored = texts.outliers.where({ reference, metric, system: band.system, baseline: band.baseline });
  const outliers = new Map(stored.map((row) => [row.segment, row]));
  return texts.segments.flatMap(({ segment, source, rows }) => {
    const [own, other] = [system, baseline].map((name) => scores[rows.get(name)]);
    if (own == null || other == null) return [];
    const residual = Math.min(own, cap ?? own) - Math.min(other, cap ?? other);
    const beyond = band.sd > 0 && Math.abs(residual - band.mean) > OUTLIER_SDS * band.sd;
    const isOutlier = band.compared ? outliers.has(segment) : beyond;
    const outlier = isOutlier ? (residual > band.mean === higher ? "better" : "worse") : null;
    const z = outliers.get(segment)?.z_length;
    return [{ segment, source, residual, outlier, z_length: z && (band.reversed ? -z : z) }];
  });
}

function residualsFigure(texts) {
  const bands = frames.residual_bands.where(scope.key);
  const named = new Set(bands.flatMap((band) => [band.system, band.baseline]));
  const engines = scope.engines.filter((name) => named.has(name));
  if (!engines.length) return unavailable([["Residuals", "Add a reference, and a second engine or version."]]);

  const element = h("figure", { id: "residual-plot" });
  const note =
    "Each point is a segment: the engine's score minus the baseline's. Beyond two standard deviations " +
    "from the mean it is an outlier. Click a point, or a number in the table, to read the segment.";
  const show = (system, baseline) => {
    const partners = engines.filter((name) => bandOf(bands, system, name));
    if (!partners.includes(baseline)) [baseline] = partners;
    const options = (names) => names.map((name) => [name, name]);
    const controls = [
      menu("Engine", options(engines), system, (name) => show(name, baseline)),
      menu("minus the baseline", options(partners), baseline, (name) => show(system, name)) ??
        h("small", {}, `minus the baseline ${baseline}`),
    ];
    const body = residualsBody(texts, bandOf(bands, system, baseline), system, baseline);
    refill(element, caption("Segment by segment", note), texts.sampleNotice, h("div.controls", {}, controls), body);
  };
  // The leader's pair that the warehouse has residuals for, if there is one.
  show(engines[0], engines.find((name) => bandOf(bands, engines[0], name)?.compared));
  return element;
}

function residualsBody(texts, band, system, baseline) {
  const { metricRow } = scope;
  const points = residualPoints(texts, band, system, baseline);
  const size = (point) => Math.abs(point.z_length ?? (point.residual - band.mean) / band.sd);
  const outliers = points.filter((point) => point.outlier).sort((a, b) => size(b) - size(a));
  const edges = Object.entries(report.band_lines).filter(([, sds]) => band.sd || !sds);
  const lines = edges.map(([line, sds]) => ({ line, residual: band.mean + sds * band.sd }));

  const inspector = h("div.inspector", { "aria-live": "polite" });
  const inspect = (number) => fill(inspector, card(texts, texts.byNumber.get(number), [system, baseline]), legend());
  const open = (number) => inspect(number).scrollIntoView({ block: "nearest" });
  if (points.length) inspect((outliers[0] ?? points[0]).segment);

  const number = (value) => fixed(value, metricRow.decimals);
  const describe = ({ line, segment, residual }) =>
    line ? [[line, number(residual)]] : [["Segment", count(segment)], ["Difference", number(residual)]];
  const onclick = ({ segment }) => segment && open(segment);
  const drawn = chart(report.residual_chart, [...lines, ...points], { metricRow, describe, onclick });
  const name = band.compared ? "residuals" : "segment_scores";
  const spread = `mean ${number(band.mean)}${band.sd == null ? "" : `, SD ${number(band.sd)}`}`;
  const remarks = [
    `Lines from residual_bands: ${spread}, on ${count(band.segments)} segments`,
    metricRow.cap != null && `Scores are capped at ${metricRow.cap}`,
    !band.compared && "Add this pair to [analysis] pairs for outliers adjusted to length",
  ];
  const subtitle = [`${scope.corpus} · table ${name} · ${spread}`, metricRow.caption];
  const options = { title: "Outliers", decimals: metricRow.decimals, openSegment: open, descriptions: report.descriptions.residuals };
  const tally = (kind) => count(outliers.filter((point) => point.outlier === kind).length);
  return [
    drawn.element,
    h("div.actions", {}, saveButtons(drawn.complete, "residuals", `${system} minus ${baseline}`, subtitle)),
    provenance(name, metricRow, remarks),
    inspector,
    outliers.length
      ? [
          caption("Outliers", `${system} does unusually well on ${tally("better")} of these segments, and unusually badly on ${tally("worse")}.`),
          table(outliers, RESIDUAL_COLUMNS, options),
        ]
      : h("small", {}, "This pair has no outliers."),
  ];
}
