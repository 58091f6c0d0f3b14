from mtassay.report.figures import figures


def test_every_figure_names_columns_that_exist(results):
    for figure in figures().values():
        named = {*figure.columns, *figure.menus, *figure.where, *figure.unless}
        named |= {figure.chart[key] for key in ("value", "x", "series") if key in figure.chart}
        named |= set(figure.chart.get("interval", ()))
        columns = results.frames[figure.table].column_names
        assert {name.removesuffix("_label") for name in named} <= set(columns), figure.name
