"""The Graphviz library that pygraphviz bundles. No `dot` program is needed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ftmoea.errors import InputError

Box = tuple[float, float, float, float]  # centre x, centre y, width and height, in points

_FONTS = """<fontconfig>
<include ignore_missing="yes">/etc/fonts/fonts.conf</include>
<dir>{fonts}</dir>
<cachedir>{cache}</cachedir>
</fontconfig>"""


def load() -> Any:
    """The pygraphviz module, or a message that names the system libraries it lacks."""
    try:
        import pygraphviz
    except ImportError as error:
        raise InputError(
            f"pictures need pygraphviz, which does not load ({error}); "
            "on Debian or Ubuntu, install libglib2.0-0, libx11-6, libxext6 and libxrender1"
        ) from None
    return pygraphviz


def arrange(source: str) -> dict[str, Box]:
    """Where Graphviz puts each node of nested clusters."""
    with _graph(source) as graph:
        graph.layout("osage")
        boxes = {}
        for node in graph.nodes_iter():
            x, y = map(float, node.attr["pos"].split(","))
            width, height = (72 * float(node.attr[side]) for side in ("width", "height"))
            boxes[str(node)] = (x, y, width, height)
        return boxes


def render(source: str, form: str, dpi: float = 72) -> bytes:
    """A picture of a graph whose positions are all given."""
    with _graph(source) as graph:
        return graph.draw(format=form, prog="nop2", args=f"-Gdpi={dpi}")


@contextmanager
def _graph(source: str) -> Iterator[Any]:
    """Also lends Graphviz matplotlib's fonts: on a machine with none, letters would be boxes."""
    graph = load().AGraph(string=source)
    matplotlib = find_spec("matplotlib")
    if "FONTCONFIG_FILE" in os.environ or not (matplotlib and matplotlib.origin):
        yield graph
        return
    fonts = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    with TemporaryDirectory() as cache:
        config = Path(cache, "fonts.conf")
        config.write_text(_FONTS.format(fonts=escape(str(fonts)), cache=escape(cache)), "utf-8")
        os.environ["FONTCONFIG_FILE"] = str(config)
        try:
            yield graph
        finally:
            os.environ.pop("FONTCONFIG_FILE", None)
