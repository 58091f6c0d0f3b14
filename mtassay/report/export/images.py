"""Drawing a figure as SVG or PNG, and the chart library's script for the page."""

import msgspec

from mtassay.core.errors import InputError, NotComputable, unknown_name
from mtassay.report import wording
from mtassay.report.charts import specs
from mtassay.report.charts.parts import Spec
from mtassay.report.figures import figures
from mtassay.report.results import Results, Row

# Each line of a plot of residuals, and its distance from the mean in standard deviations.
BAND_LINES = {"mean": 0, "+2 SD": 2, "−2 SD": -2}
_WIDTH = 640
_MARGIN = 16
_SCALE = 2


def parameters(sheet: Row) -> list[Row]:
    """What a chart needs to know of a row of `metrics`."""
    return [
        {"name": "measure", "value": wording.measure(sheet)},
        {"name": "higher", "value": sheet["higher_is_better"]},
        {"name": "digits", "value": f".{wording.decimals(sheet['metric'])}f"},
    ]


def figure_picture(name: str, results: Results, scope: Row, form: str) -> bytes:
    """`scope` is a row of `metrics`; for a corpus that has none, it holds just `corpus`."""
    plots = {name: figure for name, figure in figures().items() if figure.chart}
    if name not in plots:
        names = [*plots, "residuals"]
        raise InputError(f"{unknown_name('plot', name, names)}. The plots are {', '.join(names)}")
    figure = plots[name]
    if "verdict" in figure.where and scope.get("verdict") is False:
        # The page's opening chart stays on the verdict, but here another metric was asked for.
        figure = msgspec.structs.replace(figure, where={}, across=())
    rows = figure.rows(results, scope)
    if not rows:
        raise NotComputable(f"{scope['corpus']} has no rows for the plot {name}.", figure.lacking)
    picked = [f"{column}: {rows[0][column]}" for column in figure.picks]
    if any((row.get("place") or 0) > figure.top for row in rows):
        picked.append(f"the first {figure.top} engines")
    subtitle = [" · ".join([scope["corpus"], *picked, f"table {figure.table}"])]
    if {row.get("metric") for row in rows} == {scope.get("metric", "")}:
        subtitle.append(wording.caption(scope))
    return _drawn(figure.spec or {}, rows, scope, [figure.title, *subtitle], form)


def residual_band(results: Results, sheet: Row, pair: tuple[str, str] | None) -> Row:
    """The row of `residual_bands` for a baseline and a system; by default, the leader's first."""
    key = {name: sheet[name] for name in ("corpus", "reference", "metric")}
    bands = results.rows("residual_bands", compared=True, **key)
    if not bands:
        raise NotComputable(f"{sheet['corpus']} has no residuals.", "Add a second engine.")
    pairs = {(band["baseline"], band["system"]): band for band in bands}
    if pair and pair not in pairs:
        known = "; ".join(" ".join(each) for each in pairs)
        raise InputError(
            f"add this pair to [analysis] pairs and run again, or choose one of: {known}"
        )
    return pairs[pair] if pair else bands[0]


def residual_picture(band: Row, points: list[Row], sheet: Row, form: str) -> bytes:
    lines = [
        {"line": line, "residual": band["mean"] + distance * (band["sd"] or 0)}
        for line, distance in BAND_LINES.items()
        if band["sd"] or not distance
    ]
    shown = f"{len(points):,} of {band['segments']:,} segments"
    titles = [f"{band['system']} minus {band['baseline']}"]
    titles += [f"{sheet['corpus']} · {shown} · table residuals", wording.caption(sheet)]
    return _drawn(specs.spec("residuals"), [*lines, *points], sheet, titles, form)


def _drawn(chart: Spec, rows: list[Row], scope: Row, titles: list[str], form: str) -> bytes:
    import vl_convert

    spec = {"width": _WIDTH, **chart, "padding": _MARGIN}
    spec["title"] = {"text": titles[0], "subtitle": titles[1:]}
    spec["data"] = {"values": msgspec.to_builtins(rows)}
    spec["params"] = parameters(scope) if "metric" in scope else []
    # As JSON, in which NaN has become null.
    text = msgspec.json.encode(spec).decode()
    if form == "svg":
        return vl_convert.vegalite_to_svg(text, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(text, scale=_SCALE, allowed_base_urls=[])
