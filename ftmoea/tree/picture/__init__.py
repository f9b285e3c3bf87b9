"""Pictures of trees in standard gate symbols, laid out and rendered by Graphviz."""

from ftmoea.tree.picture.drawing import draw

__all__ = ["draw"]
