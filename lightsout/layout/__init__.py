"""Where a board's cells lie. Everything else knows a cell only by its index, from 0."""

from lightsout.layout.base import HOLE, MAX_CELLS, Layout, Order, Outline, Place, Point, rows_text
from lightsout.layout.cube import Cube
from lightsout.layout.graph import MAX_COORDINATE, Graph
from lightsout.layout.names import LAYOUT_NAMES, grid, layout_of, side_of, sized_layout
from lightsout.layout.tilings import Grid, Hexagons, Triangles

__all__ = [
    "HOLE",
    "LAYOUT_NAMES",
    "MAX_CELLS",
    "MAX_COORDINATE",
    "Cube",
    "Graph",
    "Grid",
    "Hexagons",
    "Layout",
    "Order",
    "Outline",
    "Place",
    "Point",
    "Triangles",
    "grid",
    "layout_of",
    "rows_text",
    "side_of",
    "sized_layout",
]
