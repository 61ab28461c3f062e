// A Plotly scatter plot whose points are selected by click or lasso.
// Streamlit's own chart allows only one of the two at a time.
import { element, keepPlotSized, themeOf } from "./dom.js";

const STILL_PIXELS = 8; // Plotly starts a lasso beyond this
const REACH_PIXELS = 20;

export class Scatter {
  static scripts = ["plotly"];

  constructor(root) {
    this.plot = element("div", root, { className: "graphnlp-plot" });
    this.plot.addEventListener("pointerdown", (event) => this.press(event), { capture: true });
  }

  update(content) {
    const isNew = !this.content;
    this.content = content;
    this.draw();
    if (!isNew) return;
    keepPlotSized(this.plot);
    // Plotly also reports an empty selection when a redraw removes the lasso.
    this.plot.on("plotly_selected", (event) => {
      if (event?.points.length) this.send("selected", event.points.map((p) => p.customdata));
    });
  }

  // Not plotly_click, which is lost whenever a redraw or a resize comes just before the release.
  press(down) {
    if (down.button !== 0 || !down.target.matches(".nsewdrag")) return;
    const node = this.nodeAt(down);
    const gesture = new AbortController();
    const follow = (name, listener) =>
      addEventListener(name, listener, { capture: true, signal: gesture.signal });
    follow("pointermove", ({ clientX, clientY }) => {
      if (Math.hypot(clientX - down.clientX, clientY - down.clientY) > STILL_PIXELS) gesture.abort();
    });
    follow("pointercancel", () => gesture.abort());
    follow("pointerup", () => {
      gesture.abort();
      if (node !== undefined) this.send("selected", [node]);
    });
  }

  nodeAt({ clientX, clientY }) {
    let [nearest, reach] = [undefined, REACH_PIXELS];
    for (const point of this.plot.querySelectorAll(".scatterlayer .point")) {
      const { x, y, width, height } = point.getBoundingClientRect();
      const distance = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
      if (distance <= reach) [nearest, reach] = [point.__data__.data, distance];
    }
    return nearest;
  }

  draw() {
    const { data, layout } = structuredClone(this.content.figure);
    this.painted = themeOf(this.plot).text;
    layout.font.color = this.painted;
    Plotly.react(this.plot, data, layout, this.content.config);
  }

  paint() {
    if (this.painted !== themeOf(this.plot).text) this.draw();
  }
}
