// A text with its edits, its findings and the searched words marked. Offsets count code points.

const EDIT_KINDS = ["lex", "inf", "mis", "ext", "reo", "syn", "par"];

function legend() {
  const sample = (kind) =>
    kind === "mis" ? h("span.mis", { "data-words": report.classes.mis }) : h(`span.${kind}`, {}, report.classes[kind]);
  return h("p.legend", {}, EDIT_KINDS.map(sample), h("span.finding", {}, "quality finding"));
}

/** Spans for a translation's edits. Missing words that follow each other are joined. */
function editSpans(texts, segment, row) {
  const spans = [];
  let [reference, characters] = [];
  for (const edit of texts.editsOf(row)) {
    if (edit.reference_system !== reference) {
      reference = edit.reference_system;
      characters = [...texts.text(segment.rows.get(reference))];
    }
    const slice = (from) => characters.slice(from, edit.reference_start + edit.reference_length).join("");
    const last = spans.at(-1);
    if (edit.kind === "mis" && last?.kind === "mis" && last.start === edit.start) {
      last.words = slice(last.reference_start);
    } else {
      const words = slice(edit.reference_start);
      const wanted = words && edit.kind !== "reo" && edit.kind !== "mis" ? `; ${reference} has “${words}”` : "";
      spans.push({ ...edit, words, title: report.classes[edit.kind] + wanted });
    }
  }
  return spans;
}

function searchSpans(text, pattern) {
  if (!pattern) return [];
  return [...text.matchAll(new RegExp(pattern, "giu"))].map((match) => ({
    kind: "found",
    start: [...text.slice(0, match.index)].length,
    length: [...match[0]].length,
  }));
}

/** The text, cut wherever a span begins or ends, each piece wrapped in the spans that cover it. */
function markSpans(text, spans) {
  const characters = [...text];
  const ends = spans.flatMap(({ start, length }) => [start, start + length]);
  const cuts = distinct([0, characters.length, ...ends]).sort((a, b) => a - b);
  return cuts.map((cut, number) => {
    const gaps = spans.filter((span) => span.kind === "mis" && span.start === cut);
    const covering = spans.filter(({ start, length }) => start <= cut && cut < start + length);
    const piece = characters.slice(cut, cuts[number + 1] ?? cut).join("");
    const wrap = (inner, { kind, title }) => h(kind === "found" ? "mark" : `span.${kind}`, { title }, inner);
    return [
      gaps.map(({ title, words }) => h("span.mis", { title, "data-words": words })),
      covering.reduce(wrap, piece),
    ];
  });
}
