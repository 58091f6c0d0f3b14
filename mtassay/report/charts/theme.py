"""Charts' colours, shapes and sizes, on white. The page's CSS recolours them in dark mode."""

INK = "#1d2430"
MUTED = "#7b8594"
ACCENT = "#2f7bd0"
WARM = "#d9662b"
# Mid-tones, which stand out on white and on black. Each series also has a shape of its own.
SERIES = [ACCENT, WARM, "#1f9e78", "#b565c4", "#c79a12", "#38aecb", "#d9507a", MUTED]
SHAPES = [
    *("circle", "square", "triangle-up", "triangle-down"),
    *("diamond", "cross", "triangle-left", "triangle-right"),
]
ROW_HEIGHT = {"step": 28}

_LABELS = {"labelColor": INK, "labelFontSize": 12, "labelLimit": 190}

CONFIG = {
    "font": "system-ui, Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        **_LABELS,
        "domain": False,
        "ticks": False,
        "labelPadding": 8,
        "gridColor": "#e6e9ee",
        "titleColor": "#596373",
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 10,
    },
    "axisQuantitative": {
        "tickCount": 6,
        "labelFlush": False,
        "labelOverlap": True,
        "labelSeparation": 8,
    },
    "legend": {**_LABELS, "title": None, "orient": "bottom", "columnPadding": 16},
    "scale": {"bandPaddingInner": 0.06},
    "text": {"color": INK, "fontSize": 12},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 15,
        "offset": 14,
        "subtitleColor": "#596373",
        "subtitleFontSize": 10,
    },
}
