// Plays a run's frames on a network and a heat map together.
import { element, fillLegend, keepPlotSized, themeOf } from "./dom.js";
import { hover, useText } from "./link.js";
import { NetworkView } from "./network.js";

const STEP_MILLISECONDS = { epoch: 350, pass: 900 };
const BASELINES = ["epoch 0", "the previous epoch", "iteration 1", "the previous iteration"];

// A slider with its own play button.
class Track {
  constructor(parent, name, player) {
    const row = element("div", parent, { className: "graphnlp-track" });
    this.name = name;
    this.button = element("button", row, { onclick: () => player.toggle(this) });
    const label = element("label", row);
    this.label = element("span", label);
    this.slider = element("input", label, { type: "range", min: 0, value: 0, ariaLabel: name });
    this.slider.oninput = () => (player.pause(), player.follow(this));
    this.showPlaying(false);
  }

  showPlaying(playing) {
    this.button.textContent = playing ? "Pause" : "Play";
    this.button.ariaLabel = `${this.button.textContent} ${this.name}`;
  }

  get position() {
    return Number(this.slider.value);
  }

  reset(length, position) {
    this.slider.max = length - 1;
    this.slider.value = position;
  }
}

export class Player {
  static scripts = ["vis", "curves", "plotly"];

  constructor(root) {
    this.root = root;
    this.controls = element("fieldset", root, { className: "graphnlp-controls" });
    this.epoch = new Track(this.controls, "epochs", this);
    this.pass = new Track(this.controls, "iterations", this);
    const since = element("label", this.controls, { textContent: "Mark changes since " });
    this.since = element("select", since, { onchange: () => this.draw() });
    for (const textContent of BASELINES) {
      element("option", this.since, { textContent });
    }
    const pair = element("div", root, { className: "graphnlp-pair" });
    this.graph = new NetworkView(pair);
    this.matrix = element("div", pair, { className: "graphnlp-matrix" });
    this.legend = element("div", root, { className: "graphnlp-legend" });
    this.caption = element("p", root, { className: "graphnlp-caption" });
  }

  update({ run, text, live, stage, checkpoints }) {
    useText(text);
    this.pause();
    this.checkpoints = checkpoints;
    this.controls.disabled = live;
    if (run !== this.run) {
      [this.run, this.stage] = [run, stage];
      this.graph.show(stage.network);
      fillLegend(this.legend, stage.legend);
      this.cellNames = stage.names.map((to) => stage.names.map((from) => `${from} → ${to}`));
    }
    this.epoch.reset(checkpoints.length, checkpoints.length - 1);
    const passes = Math.max(...checkpoints.map(({ passes }) => passes.length));
    this.pass.reset(passes, passes - 1);
    this.draw();
  }

  // An epoch that met the stopping rule early has fewer passes, and stays on its last.
  frameAt(epoch, pass) {
    const { passes } = this.checkpoints[Math.max(0, epoch)];
    return passes[Math.max(0, Math.min(pass, passes.length - 1))];
  }

  draw() {
    const [epoch, pass] = [this.epoch.position, this.pass.position];
    const { epoch: number, passes } = this.checkpoints[epoch];
    const frame = this.frameAt(epoch, pass);
    const earlier = [[0, pass], [epoch - 1, pass], [epoch, 0], [epoch, passes.indexOf(frame) - 1]];
    const [now, before] = [frame, this.frameAt(...earlier[this.since.selectedIndex])].map(
      ({ cells }) => new Set(cells),
    );
    const size = this.stage.names.length;
    const matrix = Array.from({ length: size }, () => new Array(size).fill(0));
    for (const { cells, weights } of [this.stage.base, frame]) {
      cells.forEach((cell, i) => (matrix[Math.floor(cell / size)][cell % size] = weights[i]));
    }

    const kinds = new Map(this.stage.base.cells.map((cell) => [cell, "starting"]));
    before.forEach((cell) => kinds.set(cell, "lost"));
    now.forEach((cell) => kinds.set(cell, before.has(cell) ? "learned" : "gained"));
    const marks = [...kinds]
      .map(([cell, kind]) => ({ cell, kind, row: Math.floor(cell / size), column: cell % size }))
      .filter(({ row, column }) => row !== column);
    const links = marks.filter(({ row, column }) => row < column);
    this.drawNetwork(links, matrix);
    this.drawMatrix(marks, matrix);

    const count = (wanted) => links.filter(({ kind }) => kind === wanted).length;
    this.epoch.label.textContent = `Training epoch ${number}${number ? "" : " (untrained)"}`;
    this.pass.label.textContent = `Refinement iteration ${passes.indexOf(frame) + 1} of ${passes.length}`;
    this.caption.textContent =
      `Learned edges since ${this.since.value}: ${count("gained")} gained, ` +
      `${count("lost")} lost, ${count("learned")} kept. In this iteration, ${frame.caption}.`;
  }

  drawNetwork(links, matrix) {
    const { network, styles } = this.stage;
    const edges = links.map(({ cell, kind, row, column }) => {
      const weight = (matrix[row][column] + matrix[column][row]) / 2;
      return {
        id: cell,
        from: network.nodes[row].id,
        to: network.nodes[column].id,
        title: `${kind}, mean weight ${weight.toFixed(3)}`,
        kind,
        width: 1 + 12 * Math.min(weight, 0.35),
        ...styles[kind],
      };
    });
    this.graph.edges.clear();
    this.graph.edges.add(edges);
    this.graph.light(false);
  }

  drawMatrix(marks, matrix) {
    const { data: [cells, ...markers], layout } = this.stage.figure;
    const traces = ["gained", "lost"].map((wanted, i) => {
      const found = marks.filter(({ kind }) => kind === wanted);
      return { ...markers[i], x: found.map((m) => m.column), y: found.map((m) => m.row) };
    });
    const isNew = !this.matrix.data;
    this.painted = themeOf(this.root).text;
    Plotly.react(
      this.matrix,
      [{ ...cells, z: matrix, text: this.cellNames }, ...traces],
      { ...structuredClone(layout), font: { color: this.painted }, uirevision: this.run },
      { displayModeBar: false },
    );
    if (!isNew) return;
    keepPlotSized(this.matrix);
    const wordsOf = (node) => this.stage.network.nodes[node].words;
    this.matrix.on("plotly_hover", ({ points: [{ x, y }] }) => hover([...wordsOf(x), ...wordsOf(y)]));
    this.matrix.on("plotly_unhover", () => hover(null));
  }

  // Changes are marked along the track that is being moved.
  follow(track) {
    const alongEpochs = track === this.epoch;
    if (alongEpochs !== this.since.value.includes("epoch")) this.since.value = BASELINES[alongEpochs ? 0 : 2];
    this.draw();
  }

  toggle(track) {
    const wasPlaying = this.playing === track;
    this.pause();
    if (wasPlaying) return;
    const atEnd = () => track.position >= Number(track.slider.max);
    if (atEnd()) track.slider.value = 0;
    this.playing = track;
    track.showPlaying(true);
    this.follow(track);
    this.timer = setInterval(() => {
      track.slider.value = track.position + 1;
      if (atEnd() || !this.root.isConnected) this.pause();
      this.draw();
    }, STEP_MILLISECONDS[track === this.epoch ? "epoch" : "pass"]);
  }

  pause() {
    clearInterval(this.timer);
    this.playing?.showPlaying(false);
    this.playing = null;
  }

  paint() {
    this.graph.paint();
    if (this.stage && this.painted !== themeOf(this.root).text) this.draw();
  }
}
