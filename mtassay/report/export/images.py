"""Renders a report chart, or two engines' residuals, as SVG or PNG for exports and Dagster."""

import msgspec

from mtassay.core.errors import InputError, NotComputable, unknown_name
from mtassay.report import wording
from mtassay.report.charts import specs
from mtassay.report.charts.parts import Spec
from mtassay.report.figures import figures
from mtassay.report.results import Results, Row, metric_key

_WIDTH = 640
_MARGIN = 16
_SCALE = 2


def render_figure(name: str, results: Results, scope: Row, file_type: str) -> bytes:
    """`scope` is a metric row; for a corpus with no scores, it holds just `corpus`."""
    plots = {name: figure for name, figure in figures().items() if figure.chart}
    if name not in plots:
        names = [*plots, "residuals"]
        raise InputError(f"{unknown_name('plot', name, names)}. The plots are {', '.join(names)}")
    figure = plots[name]
    if "verdict" in figure.where and scope.get("verdict") is False:
        # The page's opening chart keeps to the primary metric, but the user asked for another.
        figure = msgspec.structs.replace(figure, where={}, across=())
    rows = figure.rows(results, scope)
    if not rows:
        raise NotComputable(f"{scope['corpus']} has no rows for the plot {name}.", figure.remedy)
    remarks = [f"{column}: {rows[0][column]}" for column in figure.menus]
    if any((row.get("position") or 0) > figure.top for row in rows):
        remarks.append(f"the first {figure.top} engines")
    subtitle = [" · ".join([scope["corpus"], *remarks, f"table {figure.table}"])]
    if {row.get("metric") for row in rows} == {scope.get("metric", "")}:
        subtitle.append(wording.caption(scope))
    return _render(figure.spec or {}, rows, scope, [figure.title, *subtitle], file_type)


def residual_band(results: Results, metric_row: Row, pair: tuple[str, str] | None) -> Row:
    """The row of `residual_bands` for (baseline, system); by default, the best-ranked pair."""
    bands = results.rows("residual_bands", compared=True, **metric_key(metric_row))
    if not bands:
        raise NotComputable(f"{metric_row['corpus']} has no residuals.", "Add a second engine.")
    pairs = {(band["baseline"], band["system"]): band for band in bands}
    if pair and pair not in pairs:
        known = "; ".join(" ".join(each) for each in pairs)
        raise InputError(
            f"add this pair to [analysis] pairs and run again, or choose one of: {known}"
        )
    return pairs[pair] if pair else bands[0]


def render_residuals(band: Row, points: list[Row], metric_row: Row, file_type: str) -> bytes:
    lines = [
        {"line": line, "residual": band["mean"] + distance * (band["sd"] or 0)}
        for line, distance in specs.BAND_LINES.items()
        if band["sd"] or not distance
    ]
    shown = f"{len(points):,} of {band['segments']:,} segments"
    titles = [f"{band['system']} minus {band['baseline']}"]
    titles += [f"{metric_row['corpus']} · {shown} · table residuals", wording.caption(metric_row)]
    return _render(specs.spec("residuals"), [*lines, *points], metric_row, titles, file_type)


def _render(chart: Spec, rows: list[Row], scope: Row, titles: list[str], file_type: str) -> bytes:
    import vl_convert

    spec = {"width": _WIDTH, **chart, "padding": _MARGIN}
    spec["title"] = {"text": titles[0], "subtitle": titles[1:]}
    spec["data"] = {"values": msgspec.to_builtins(rows)}
    spec["params"] = specs.chart_parameters(scope) if "metric" in scope else []
    # Passed as JSON text, so that NaN becomes null.
    text = msgspec.json.encode(spec).decode()
    if file_type == "svg":
        return vl_convert.vegalite_to_svg(text, allowed_base_urls=[]).encode()
    return vl_convert.vegalite_to_png(text, scale=_SCALE, allowed_base_urls=[])
