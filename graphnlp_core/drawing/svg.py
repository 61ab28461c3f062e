"""A panel as SVG, with its legend and caption, for slides and papers."""

import textwrap
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from graphnlp_core.drawing import palette
from graphnlp_core.drawing.curves import Points, along_curves
from graphnlp_core.drawing.labels import EDGE_FONT, NODE_FONT, box_sizes, text_width
from graphnlp_core.drawing.network import FACE
from graphnlp_core.drawing.panel import Panel
from graphnlp_core.formats.xml import legal_xml
from graphnlp_core.graph import Edges

_MARGIN, _SMALL_FONT, _LINE, _NARROWEST = 20, 13, 20, 420
_SAMPLES = np.linspace(0, 1, 201)


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    named = {
        key.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for key, value in attributes.items()
    }
    child = SubElement(parent, tag, named)
    child.text = text
    return child


def _pairs(points: Points) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _box(parent: Element, centre: Points, size: Points, **style: object) -> None:
    (x, y), (width, height) = centre - size / 2, size
    _add(parent, "rect", x=x, y=y, width=width, height=height, rx=5, **style)


def _label(parent: Element, text: str, centre: Points, font: int) -> None:
    lines = text.split("\n")
    for number, line in enumerate(lines):
        y = centre[1] + font * (number - len(lines) / 2 + 0.83)
        _add(parent, "text", line, x=centre[0], y=y, font_size=font, text_anchor="middle")


def _stroke(parent: Element, path: str, colour: str, width: float, dashed: bool) -> None:
    dashes = "4 4" if dashed else "none"
    _add(
        parent,
        "path",
        d=path,
        fill="none",
        stroke=colour,
        stroke_width=width,
        stroke_dasharray=dashes,
    )


def _edge(parent: Element, edge: dict[str, Any], path: Points, target_size: Points) -> None:
    colour, via = edge.get("color", {}).get("color", palette.GREY), edge.get("via", [0] * 4)
    controls = np.array([path[0] + via[:2], path[-1] + via[2:], path[-1]])
    _stroke(
        parent,
        f"M{_pairs(path[:1])} C{_pairs(controls)}",
        colour,
        edge.get("width", 1.5),
        "dashes" in edge,
    )
    outside = np.flatnonzero((np.abs(path - path[-1]) > target_size / 2).any(axis=1))
    if "arrows" in edge and len(outside):
        tip = path[outside[-1]]
        back = tip - path[outside[-1] + 1]
        back *= 10 / np.linalg.norm(back)
        wing = 0.4 * back[::-1] * [1, -1]
        corners = np.array([tip, tip + back + wing, tip + back - wing])
        _add(parent, "polygon", points=_pairs(corners), fill=colour)


def _footer(root: Element, panel: Panel, caption: str, corner: Points, width: float) -> float:
    """Returns its height."""
    x, y = left, top = corner
    for entry in panel.legend:
        needed = text_width(entry["label"], _SMALL_FONT) + 40
        if x > left and x + needed > left + width:
            x, y = left, y + _LINE
        if entry["mark"] == "box":
            swatch = np.array([x + 12, y - 4]), np.array([14.0, 14.0])
            _box(root, *swatch, fill=entry["fill"], stroke=entry["colour"])
        else:
            _stroke(
                root, f"M{x:.1f},{y - 4:.1f} h20", entry["colour"], 2.5, entry["mark"] == "dashes"
            )
        _add(root, "text", entry["label"], x=x + 25, y=y, font_size=_SMALL_FONT)
        x += needed
    for line in textwrap.wrap(caption, int(width / (0.52 * _SMALL_FONT))):
        y += _LINE
        _add(root, "text", line, x=left, y=y, font_size=_SMALL_FONT)
    return float(y - top + _LINE)


def svg(panel: Panel, caption: str) -> str:
    nodes, edges = panel.network.nodes, panel.network.edges
    number_of = {node["id"]: number for number, node in enumerate(nodes)}
    points = np.array([(node["x"], node["y"]) for node in nodes], dtype=float).reshape(-1, 2)
    sizes = box_sizes([node["label"] for node in nodes]).astype(float)
    sources, targets = ([number_of[edge[end]] for edge in edges] for end in ("from", "to"))
    curves = np.array([edge.get("via", [0] * 4) for edge in edges]).reshape(-1, 4)
    paths = along_curves(Edges.of(sources, targets, "", directed=True), points, curves, _SAMPLES)

    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": FACE})
    root.set("fill", palette.INK)
    ground = _add(root, "rect", fill="white")
    for edge, path, target in zip(edges, paths, targets, strict=True):
        _edge(root, edge, path, sizes[target])
    corners = [points - sizes / 2, points + sizes / 2, paths.reshape(-1, 2)]
    for edge, middle in zip(edges, paths[:, len(_SAMPLES) // 2], strict=True):
        if "label" in edge:
            size = np.array([text_width(edge["label"], EDGE_FONT), EDGE_FONT], dtype=float)
            _box(root, middle, size, fill="white")
            _label(root, edge["label"], middle, EDGE_FONT)
            corners.append(np.array([middle - size / 2, middle + size / 2]))
    for node, point, size in zip(nodes, points, sizes, strict=True):
        colour = node["color"]
        _box(
            root, point, size, fill=colour["background"], stroke=colour["border"], stroke_width=1.5
        )
        _label(root, node["label"], point, NODE_FONT)

    extent = np.vstack(corners) if nodes else np.zeros((1, 2))
    (left, top), (right, bottom) = extent.min(axis=0), extent.max(axis=0)
    width = max(right - left, _NARROWEST)
    bottom += _MARGIN + _footer(root, panel, caption, np.array([left, bottom + 2 * _MARGIN]), width)
    view = np.round(
        [left - _MARGIN, top - _MARGIN, width + 2 * _MARGIN, bottom - top + 2 * _MARGIN]
    )
    ground.attrib |= dict(zip(("x", "y", "width", "height"), map(str, view), strict=True))
    root.attrib |= {
        "viewBox": " ".join(map(str, view)),
        "width": str(view[2]),
        "height": str(view[3]),
    }
    return legal_xml(tostring(root, encoding="unicode")) + "\n"
