// vis-network has no option for a curve's control points, so Python's are put in its place.
function steerCurves(network, edges) {
  for (const { id, via } of edges) {
    if (!via) continue;
    const curve = network.body.edges[id].edgeType;
    curve._getViaCoordinates = () => [
      { x: curve.from.x + via[0], y: curve.from.y + via[1] },
      { x: curve.to.x + via[2], y: curve.to.y + via[3] },
    ];
  }
}

// The drawing's extent in its own pixels, curves included.
function drawnBounds(network, nodes, edges, margin) {
  const boxes = nodes.map(({ id }) => network.getBoundingBox(id));
  for (const { id } of edges.filter(({ via }) => via)) {
    const { x, y } = network.body.edges[id].edgeType.getPoint(0.5);
    boxes.push({ left: x, right: x, top: y - margin / 2, bottom: y + margin / 2 });
  }
  return {
    left: Math.min(...boxes.map((box) => box.left)) - margin,
    right: Math.max(...boxes.map((box) => box.right)) + margin,
    top: Math.min(...boxes.map((box) => box.top)) - 2 * margin,
    bottom: Math.max(...boxes.map((box) => box.bottom)) + margin,
  };
}
