"""One look for every figure: safe for colour-blind readers, and in grey."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

DPI = 130
SETTINGS: dict[Any, Any] = {
    "font.size": 8, "axes.titlesize": 8, "legend.fontsize": 8, "legend.frameon": False,
    "xtick.labelsize": 7, "ytick.labelsize": 7, "xtick.major.size": 2.5, "ytick.major.size": 2.5,
    "axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6,
    "lines.linewidth": 1.3, "pdf.fonttype": 42, "text.parse_math": False,
    "axes.titley": 1.0,  # placing it by measurement costs more than the rest of the drawing
}  # fmt: skip

BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
INK, GREY = "#222222", "#777777"
CLASS_COLOURS = [BLUE, ORANGE, GREEN, PINK, SKY, RED, "#999933", INK]

SOLID, DASHED, DOTTED, DASH_DOT = "-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2))
LONG, DASH_DOT_DOT = (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1))
LINES = {
    "random": (GREY, DOTTED), "uncertainty": (RED, DASHED), "semi_random": (GREEN, DASH_DOT),
    "pal": (BLUE, SOLID), "pal_kfe": (SKY, LONG), "simple_margin": (RED, SOLID),
    "xpal": ("#332288", DASH_DOT_DOT), "core_set": (ORANGE, DASH_DOT_DOT),
    "entropy": (PINK, DASHED), "margin": (ORANGE, LONG), "committee": ("#999933", DASH_DOT),
    "density_weighted": (GREEN, LONG), "error_reduction": ("#882255", DOTTED),
}  # fmt: skip
SPARE_COLOURS = [INK, "#AA4499", "#44AA99", "#997700", "#6699CC"]
SPARE_DASHES = [DASH_DOT, DASH_DOT_DOT, LONG, SOLID]


def lines(strategies: list[str]) -> dict[str, dict[str, Any]]:
    """Each strategy's colour and dashes. A built-in has the same ones in every study."""
    own = sorted(set(strategies) - set(LINES))
    spare = {name: (SPARE_COLOURS[i % 5], SPARE_DASHES[i % 4]) for i, name in enumerate(own)}
    return {
        name: dict(zip(("color", "linestyle"), (LINES | spare)[name], strict=True))
        for name in strategies
    }


def legend_rows(labels: list[str], width: float) -> int:
    return -(-len(labels) // _legend_columns(labels, width))


def legend(figure: Figure, entries: dict[str, dict[str, Any]]) -> None:
    """Along the top. It takes `legend_rows` × 0.17 inches."""
    handles = [Line2D([], [], **look) for look in entries.values()]
    columns = _legend_columns(list(entries), figure.get_figwidth())
    made = figure.legend(
        handles, ["?"] * len(handles), loc="upper center", ncols=columns,
        borderaxespad=0.1, columnspacing=1.2, handlelength=2.6,
    )  # fmt: skip
    for text, label in zip(made.get_texts(), entries, strict=True):
        text.set_text(label)  # given to `legend`, one that starts with _ may be hidden


def _legend_columns(labels: list[str], width: float) -> int:
    needed = [0.52 + 0.06 * len(label) for label in labels]
    return len(labels) if sum(needed) < width else max(int(width / max(needed)), 1)


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure of this size in inches, saved as PDF and PNG."""
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width, height), dpi=DPI)
        yield figure
        figure.savefig(f"{path}.pdf", metadata={"CreationDate": None})
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        # A palette makes the file, and the report that embeds it, a third of the size.
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(f"{path}.png", dpi=(DPI, DPI))
