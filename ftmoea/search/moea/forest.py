"""Many genomes in one array, so that a kernel can work on a generation at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ftmoea.search.bits import Ints
from ftmoea.search.genome import Genome


@dataclass(frozen=True, eq=False)
class Forest:
    """Tree i is the `sizes[i]` nodes from `starts[i]`. There may be gaps between trees."""

    nodes: Genome
    starts: Ints
    sizes: Ints

    @classmethod
    def of(cls, trees: Sequence[Genome | Sequence[int]]) -> "Forest":
        sizes = np.array([len(tree) for tree in trees], np.int64)
        return cls(np.concatenate(trees, dtype=np.int32), sizes.cumsum() - sizes, sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def tree(self, index: int) -> Genome:
        return self.nodes[self.starts[index] :][: self.sizes[index]]

    def take(self, which: Ints | slice) -> "Forest":
        """Some of the trees, on the same nodes."""
        return Forest(self.nodes, self.starts[which], self.sizes[which])
