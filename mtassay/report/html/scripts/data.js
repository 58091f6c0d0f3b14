// Unpacking the embedded tables, and what the reader has chosen to look at.

async function unpack(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

/** A table that is stored by column. Rows become objects only when they are asked for. */
class Frame {
  constructor(stored) {
    const plain = (column) => column.codes?.map((code) => column.levels[code]) ?? column;
    this.names = Object.keys(stored);
    this.columns = Object.fromEntries(this.names.map((name) => [name, plain(stored[name])]));
    this.length = this.columns[this.names[0]].length;
  }

  row(index) {
    const row = {};
    for (const name of this.names) row[name] = this.columns[name][index];
    return row;
  }

  /** The rows in which the named columns have these values. */
  where(equal = {}) {
    const tests = Object.entries(equal).map(([name, value]) => [this.columns[name], value]);
    const rows = [];
    for (let index = 0; index < this.length; index++) {
      if (tests.every(([column, value]) => column[index] === value)) rows.push(this.row(index));
    }
    return rows;
  }

  /** The indexes of the rows that hold `value` in the column by which the frame is sorted. */
  indicesOf(name, value) {
    const column = this.columns[name];
    let low = 0;
    for (let high = this.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (column[middle] < value) low = middle + 1;
      else high = middle;
    }
    const indexes = [];
    while (column[low] === value) indexes.push(low++);
    return indexes;
  }
}

const distinct = (values) => [...new Set(values)];

const report = JSON.parse(await unpack("summary"));
const frames = Object.fromEntries(Object.entries(report.frames).map(([name, f]) => [name, new Frame(f)]));
const corpora = frames.corpora.where();

/** What the reader has chosen: a corpus, and its row of `metrics` unless it has no scores. */
const scope = {
  corpus: null,
  metricRow: undefined,

  get corpusRow() {
    return corpora.find((row) => row.corpus === this.corpus);
  },
  get metricRows() {
    return report.metric_rows.filter((metricRow) => metricRow.corpus === this.corpus);
  },
  get key() {
    return { corpus: this.corpus, reference: this.metricRow?.reference, metric: this.metricRow?.metric };
  },
  /** The chosen reference or, for a metric that reads none, the primary one. */
  get reference() {
    return this.metricRow?.reference === "none" ? this.metricRow.primary_reference : this.metricRow?.reference;
  },
  /** The engine translations, in the leaderboard's order. */
  get engines() {
    const scored = frames.system_scores.where(this.key);
    const all = frames.systems.where({ corpus: this.corpus, role: "engine" });
    return distinct([...scored, ...all].map((row) => row.system));
  },
};
