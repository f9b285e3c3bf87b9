"""A small example that ships with the package: a cooling system, and a simulated log of it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Example:
    """The paths of a table, and of the tree that it was simulated from."""

    table: Path
    tree: Path


def example() -> Example:
    """2,000 shifts of a cooling system, with 1% of the outcomes logged wrongly."""
    folder = Path(__file__).parent
    return Example(folder / "cooling.csv", folder / "cooling.dft")
