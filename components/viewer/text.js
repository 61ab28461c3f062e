// The text, a span for each word.
import { element } from "./dom.js";
import { hover, lit, onLight, pin, useText } from "./link.js";

export class TextView {
  static scripts = [];

  constructor(root) {
    this.root = Object.assign(root, { dir: "auto" });
    [this.words, this.marked] = [[], []];
    const wordAt = ({ target }) => (target.word === undefined ? null : [[target.word, target.word + 1]]);
    root.onmouseover = (event) => hover(wordAt(event));
    root.onmouseleave = () => hover(null);
    root.onclick = (event) => {
      pin(wordAt(event) ?? []);
      if (event.target.classList.contains("outside")) this.send("outside", event.target.word);
    };
    onLight(() => this.light());
  }

  update({ text, gaps, words, shown: [first, end] }) {
    useText(text);
    if (text !== this.text) {
      this.text = text;
      this.root.replaceChildren();
      this.words = words.map((textContent, word) => {
        this.root.append(gaps[word]);
        return element("span", this.root, { textContent, word });
      });
    }
    this.words.forEach((span, word) => span.classList.toggle("outside", word < first || word >= end));
    const top = this.words[first].offsetTop - this.root.scrollTop;
    if (top < 0 || top > this.root.clientHeight - 20) this.root.scrollTop += top - 4;
    this.light();
  }

  light() {
    this.marked.forEach((span) => span.classList.remove("lit"));
    this.marked = lit().flatMap(([first, end]) => this.words.slice(first, end));
    this.marked.forEach((span) => span.classList.add("lit"));
  }
}
