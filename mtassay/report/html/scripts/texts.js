// One corpus's segments, with their translations, scores, edits and findings.

class Texts {
  constructor(stored, corpus) {
    this.total = stored.total;
    this.scores = stored.scores;
    this.segments = new Frame(stored.segments).where();
    this.byNumber = new Map(this.segments.map((segment) => [segment.segment, segment]));
    this.systems = new Map(frames.systems.where({ corpus }).map((row) => [row.system, row]));
    for (const name of ["translations", "outliers", "edits", "findings"]) this[name] = new Frame(stored[name]);
    // `rows` maps each system to the index of its translation.
    for (const segment of this.segments) segment.rows = new Map();
    const { segment: numbers, system: systems } = this.translations.columns;
    numbers.forEach((number, row) => this.byNumber.get(number).rows.set(systems[row], row));
    this.editReferences = distinct(this.edits.columns.reference);
  }

  text(row) {
    return this.translations.columns.text[row];
  }

  /** A score or null for each translation. */
  scoresOf(metricRow) {
    return this.scores.find((s) => s.metric === metricRow?.metric && s.reference === metricRow?.reference)?.values ?? [];
  }

  /** Against the chosen reference; for a metric that reads none, against the primary reference. */
  editsOf(row) {
    const references = [scope.metricRow?.reference, scope.metricRow?.primary_reference];
    const reference = references.find((name) => this.editReferences.includes(name));
    const own = this.edits.indicesOf("row", row).filter((index) => this.edits.columns.reference[index] === reference);
    return own.map((index) => this.edits.row(index));
  }

  findingsOf(row) {
    return this.findings.indicesOf("row", row).map((index) => this.findings.row(index));
  }

  /** A notice for the reader if these are not all the segments. */
  get sampleNotice() {
    const words =
      `To stay small enough to mail, this page holds ${count(this.segments.length)} of the ${count(this.total)} ` +
      "segments: the largest outliers, and a random sample of the rest. All figures rest on every segment, and " +
      "the warehouse has them all.";
    return this.segments.length < this.total && h("p.notice", {}, words);
  }
}

const loadedTexts = new Map();

/** The corpus's texts; null for a group, or a corpus that was never read. */
function textsOf(corpus) {
  const id = `texts-${corpora.findIndex((row) => row.corpus === corpus)}`;
  if (!document.getElementById(id)) return null;
  if (!loadedTexts.has(id)) loadedTexts.set(id, unpack(id).then((json) => new Texts(JSON.parse(json), corpus)));
  return loadedTexts.get(id);
}
