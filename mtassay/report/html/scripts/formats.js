// Formatting numbers and table cells, and setting a text's language and direction.

const P_VALUE = /^p_|_p$|_p_value$/;
const SHARE = /share$|^coverage$/;
const SCORE = /^(score|baseline_score|ci_low|ci_high|delta|mean|mean_difference|residual|detectable)$/;
const SOURCE_TEXT = /^source(_text)?$/;
const TARGET_TEXT = /(^|_)text$|^written$|^expected$/;
const RIGHT_TO_LEFT = ["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg", "Mand", "Samr"];
const SMALLEST_P = 0.001;

const numberFormats = [];
const count = (number) => fixed(number, 0);
const spaced = (word) => word.replaceAll("_", " ");

function fixed(number, decimals) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  numberFormats[decimals] ??= new Intl.NumberFormat("en", { ...digits, signDisplay: "negative" });
  return numberFormats[decimals].format(number).replace("-", "−");
}

/** A function that formats each value of a column. A score has its metric's `decimals`. */
function formatter(column, values, decimals) {
  const numbers = values.filter((value) => typeof value === "number");
  const usual = numbers.every(Number.isInteger) ? 0 : numbers.every((n) => Math.abs(n) <= 1) ? 3 : 2;
  const places = column.endsWith("per_hour") ? 0 : ((SCORE.test(column) ? decimals : null) ?? usual);
  return (value) => {
    if (value == null) return "–";
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (column === "evaluated_at") return value.slice(0, 16).replace("T", " ");
    if (typeof value !== "number") return value;
    if (P_VALUE.test(column)) return value < SMALLEST_P ? `< ${SMALLEST_P}` : fixed(value, 3);
    return SHARE.test(column) ? `${fixed(100 * value, 1)}%` : fixed(value, places);
  };
}

/** The `lang` and `dir` of a text. The language decides, as a line may begin with a foreign name. */
function language(side) {
  const lang = scope.corpusRow[`${side}_language`]?.replaceAll("_", "-");
  if (!lang) return { dir: "auto" };
  return { lang, dir: RIGHT_TO_LEFT.includes(new Intl.Locale(lang).maximize().script) ? "rtl" : "ltr" };
}

function columnLanguage(column) {
  return SOURCE_TEXT.test(column) ? language("source") : TARGET_TEXT.test(column) ? language("target") : {};
}
