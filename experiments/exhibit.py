"""A figure or table with its caption, as results/README.md and the notebooks show it."""

import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from matplotlib.figure import Figure

from experiments.style import save
from ftmoea.tree import FaultTree


@dataclass(frozen=True)
class Exhibit:
    """A table is shown without its index, with each cell as `str` gives it."""

    title: str
    caption: str
    body: Figure | FaultTree | pd.DataFrame

    def write(self, folder: Path, name: str) -> str:
        """Save the picture, if there is one, and return Markdown for the folder above."""
        if isinstance(self.body, pd.DataFrame):
            shown = markdown_table(self.body)
        else:
            self._draw(folder / f"{name}.png")
            shown = f"![{self.title}]({folder.name}/{name}.png)"
        return f"### {self.title}\n\n{shown}\n\n{self.caption}\n"

    def _draw(self, path: Path) -> None:
        if isinstance(self.body, FaultTree):
            from ftmoea.tree.files import write_tree

            write_tree(self.body, path)
        else:
            save(self.body, path)

    def _ipython_display_(self) -> None:
        from IPython.display import Image, Markdown, display

        if isinstance(self.body, pd.DataFrame):
            display(Markdown(markdown_table(self.body)))
        else:
            with TemporaryDirectory() as folder:
                self._draw(path := Path(folder, "picture.png"))
                display(Image(path.read_bytes(), retina=True))
        display(Markdown(f"**{self.title}.** {self.caption}"))


def markdown_table(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    cells = ([re.sub(r"([|*])", r"\\\1", str(cell)) for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
