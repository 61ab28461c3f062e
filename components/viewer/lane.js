// One run's views of a frame: three heat maps, the network, the hidden layer and the charts.
import { element, fillLegend, keepPlotSized, themeOf } from "./dom.js";
import { hover } from "./link.js";
import { NetworkView } from "./network.js";

const FOLLOWED_NEIGHBOURS = 3; // in the first frame, and as many in the one shown

const bytesOf = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

const only = (some, others) => [...some].filter((cell) => !others.has(cell));

// Cells are numbered row by row.
function cellsOf(bits) {
  const cells = [];
  bytesOf(bits).forEach((byte, i) => {
    for (let bit = 0; byte && bit < 8; bit++) if (byte & (128 >> bit)) cells.push(8 * i + bit);
  });
  return cells;
}

function matrixOf(packed, size) {
  if (!packed.rows) {
    const levels = new Uint16Array(bytesOf(packed.levels).buffer);
    packed.rows = Array.from({ length: size }, () => new Float32Array(size));
    cellsOf(packed.cells).forEach((cell, i) => (packed.rows[Math.floor(cell / size)][cell % size] = levels[i] * packed.unit));
  }
  return packed.rows;
}

export class Lane {
  constructor(parent) {
    this.root = element("div", parent, { className: "graphnlp-lane" });
    this.title = element("strong", this.root);
    const row = (className) => element("div", this.root, { className });
    const views = row("graphnlp-views");
    this.graph = new NetworkView(views);
    this.legend = row("graphnlp-legend");
    this.caption = element("p", this.root, { className: "graphnlp-caption" });
    this.charts = row("graphnlp-charts");
    const homes = { start: views, learned: views, mixed: views, embedding: views, followed: this.charts, change: this.charts };
    this.plots = Object.fromEntries(Object.entries(homes).map(([name, home]) => [name, element("div", home, { className: `graphnlp-${name}` })]));
    this.curvePlots = [];
    const place = (id) => this.stage.network.nodes.findIndex((node) => node.id === id);
    this.graph.onEdge = (edge) => edge && this.follow(place(edge.to), place(edge.from));
    this.graph.onNode = (node) => this.follow(place(node.id));
  }

  update({ key, title, stage, checkpoints, curves }) {
    Object.assign(this, { checkpoints, curves });
    this.title.textContent = title;
    while (this.curvePlots.length < curves.length) this.curvePlots.push(element("div", this.charts));
    // Hidden and not purged, since Plotly may still be drawing them.
    this.curvePlots.forEach((plot, i) => (plot.hidden = i >= curves.length));
    if (key === this.key) return;
    Object.assign(this, { key, stage, size: stage.names.length, followed: [0], painted: null });
    this.graph.show(stage.network);
    fillLegend(this.legend, stage.legend);
    this.cellNames = stage.names.map((to) => stage.names.map((from) => `${from} → ${to}`));
  }

  // A run that ended or settled early stays on its last epoch or pass.
  checkpointAt(epoch) {
    return this.checkpoints[Math.max(0, Math.min(epoch, this.checkpoints.length - 1))];
  }

  frameAt(epoch, pass) {
    const { passes } = this.checkpointAt(epoch);
    return passes[Math.max(0, Math.min(pass, passes.length - 1))];
  }

  // Returns the labels of the two sliders.
  draw(epoch, pass, since) {
    const checkpoint = this.checkpointAt(epoch);
    const [frame, { passes }] = [this.frameAt(epoch, pass), checkpoint];
    [this.epoch, this.pass] = [this.checkpoints.indexOf(checkpoint), pass];
    const step = passes.indexOf(frame);
    const earlier = [[0, pass], [this.epoch - 1, pass], [epoch, 0], [epoch, step - 1]][since.selectedIndex];
    const [now, before] = [frame, this.frameAt(...earlier)].map(({ links, drawn }) => ({
      links: new Set(cellsOf(links)),
      drawn: cellsOf(drawn),
    }));
    const mixed = matrixOf(frame.mixed, this.size);

    if (this.painted !== themeOf(this.root).text) {
      this.painted = themeOf(this.root).text;
      this.drawMatrix("start", this.stage.start);
    }
    this.drawMatrix("learned", frame.learned);
    this.drawMatrix("mixed", frame.mixed, [only(now.drawn, before.links), only(before.drawn, now.links)]);
    const [gained, lost, kept] = this.drawNetwork(now, before, mixed);
    this.plot("embedding", [frame.points]);
    this.plots.change.hidden = !this.checkpoints.some((own) => own.passes.length > 1);
    if (!this.plots.change.hidden) {
      const later = passes.slice(1);
      const size = later.map((own) => (own === frame ? 13 : 6));
      this.plot("change", [{ x: later.map((_, i) => i + 2), y: later.map((own) => own.change), marker: { size } }]);
    }
    this.drawFollowed();
    this.curves.forEach((figure, i) => this.react(this.curvePlots[i], figure, [], this.cursor(checkpoint.epoch)));

    const labels = [
      `Training epoch ${checkpoint.epoch}${checkpoint.note}`,
      `${this.stage.step} ${step + 1} of ${passes.length}`,
    ];
    this.caption.textContent =
      `${labels[0]}, ${labels[1].toLowerCase()}. Learned edges in use, since ${since.value}: ${gained} gained, ` +
      `${lost} lost, ${kept} kept. ${frame.caption}`;
    return labels;
  }

  cursor(x) {
    return { shapes: [{ x0: x, x1: x, y0: 0, y1: 1, type: "line", yref: "paper", line: { color: "#8A8F98", width: 1 } }] };
  }

  // `changes` go into the figure's traces in order, and any more become traces of their own.
  react(plot, { data, layout }, changes, extra = {}) {
    const isNew = !plot.data;
    const length = Math.max(data.length, changes.length);
    const traces = Array.from({ length }, (_, i) => ({ ...data[i], ...changes[i] }));
    const own = { ...structuredClone(layout), font: { color: this.painted }, uirevision: this.key };
    Plotly.react(plot, traces, { ...own, ...extra }, { displayModeBar: false });
    if (isNew) keepPlotSized(plot);
    return isNew;
  }

  plot(name, changes, extra) {
    const plot = this.plots[name];
    if (!this.react(plot, this.stage.figures[name], changes, extra) || name === "change" || name === "followed") return;
    const nodesOf = ({ points: [{ x, y, pointIndex }] }) => (name === "embedding" ? [pointIndex] : [y, x]);
    plot.on("plotly_hover", (event) => hover(nodesOf(event).flatMap((node) => this.stage.network.nodes[node].words)));
    plot.on("plotly_unhover", () => hover(null));
    plot.on("plotly_click", (event) => this.follow(...nodesOf(event)));
  }

  drawMatrix(name, packed, marked = []) {
    const marks = marked.map((cells) => ({
      x: cells.map((cell) => cell % this.size),
      y: cells.map((cell) => Math.floor(cell / this.size)),
    }));
    const zmax = this.stage.figures[name].data[0].zmax ?? packed.unit * 0xffff;
    this.plot(name, [{ z: matrixOf(packed, this.size), text: this.cellNames, zmax }, ...marks]);
  }

  // An edge stands for both directions. Returns how many were gained, lost and kept, drawn or not.
  drawNetwork(now, before, matrix) {
    const { network, styles, startLinks, noise } = this.stage;
    const endsOf = (cell) => [Math.floor(cell / this.size), cell % this.size].sort((a, b) => a - b);
    const pairsOf = (cells) => new Set([...cells].map(endsOf).map(([a, b]) => a * this.size + b));
    const [has, had, added] = [now.links, before.links, cellsOf(noise)].map(pairsOf);
    const kinds = new Map();
    pairsOf(cellsOf(startLinks)).forEach((pair) => kinds.set(pair, added.has(pair) ? "noise" : "starting"));
    only(pairsOf(before.drawn), has).forEach((pair) => kinds.set(pair, "lost"));
    pairsOf(now.drawn).forEach((pair) => kinds.set(pair, had.has(pair) ? "learned" : "gained"));
    const edges = [...kinds].map(([pair, kind]) => {
      const [a, b] = endsOf(pair);
      const weight = (matrix[a][b] + matrix[b][a]) / 2;
      return {
        id: pair,
        from: network.nodes[a].id,
        to: network.nodes[b].id,
        title: `${kind}, mean weight ${weight.toFixed(3)}`,
        kind,
        width: 1 + 12 * Math.min(weight, 0.35),
        ...styles[kind],
      };
    });
    this.graph.edges.clear();
    this.graph.edges.add(edges);
    this.graph.light(false);
    const gained = only(has, had).length;
    return [gained, only(had, has).length, has.size - gained];
  }

  // A node's strongest neighbours, or with `sender` one edge.
  follow(node, sender) {
    this.followed = [node, sender];
    this.drawFollowed();
  }

  drawFollowed() {
    const [[node, sender], { shortNames, figures }] = [this.followed, this.stage];
    const byEpoch = this.checkpoints.length > 1;
    const frames = byEpoch ? this.checkpoints.map((_, epoch) => this.frameAt(epoch, this.pass)) : this.checkpoints[0].passes;
    const x = byEpoch ? this.checkpoints.map(({ epoch }) => epoch) : frames.map((_, i) => i + 1);
    const rowOf = (frame) => matrixOf(frame.mixed, this.size)[node];
    const strongest = (row) =>
      [...row.keys()].filter((other) => other !== node && row[other]).sort((a, b) => row[b] - row[a]).slice(0, FOLLOWED_NEIGHBOURS);
    const ends = [this.frameAt(this.epoch, this.pass), frames[0]];
    const senders = sender === undefined ? new Set(ends.map(rowOf).flatMap(strongest)) : [sender];
    const traces = [...senders].map((other) => ({
      x,
      y: frames.map((frame) => rowOf(frame)[other]),
      name: shortNames[other],
      mode: "lines",
    }));
    const { title, xaxis } = figures.followed.layout;
    this.plot("followed", traces, {
      title: { ...title, text: `What “${shortNames[node]}” receives` },
      xaxis: { ...xaxis, title: { text: byEpoch ? "epoch" : "iteration" }, dtick: byEpoch ? undefined : 1 },
      ...(byEpoch && this.cursor(this.checkpoints[this.epoch].epoch)),
    });
  }
}
