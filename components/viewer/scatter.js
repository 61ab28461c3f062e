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
    const select = ({ points }) => this.send("selected", points.map((point) => point.customdata));
    this.plot.on("plotly_click", select);
    // Plotly also reports an empty selection when a redraw removes the lasso.
    this.plot.on("plotly_selected", (event) => event?.points.length && select(event));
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
