// A Plotly scatter plot whose points are selected by click or lasso.
// Streamlit's own chart allows only one of the two at a time.
import { element, keepPlotSized, themeOf } from "./dom.js";

export class Scatter {
  static scripts = ["plotly"];

  constructor(root) {
    this.plot = element("div", root, { className: "graphnlp-plot" });
  }

  update(content) {
    const isNew = !this.content;
    this.content = content;
    this.draw();
    if (!isNew) return;
    keepPlotSized(this.plot);
    const select = (event) => event && this.send("selected", event.points.map((p) => p.customdata));
    this.plot.on("plotly_click", select);
    this.plot.on("plotly_selected", select);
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
