// The component's entry point. It is sent with every mount, so it only loads the rest.
export default function (component) {
  const address = new URL(component.data.scripts.viewer, document.baseURI).href;
  // One promise for all, since separate imports can end out of order and draw old content last.
  const viewers = (window.graphnlpViewers ??= {});
  (viewers[address] ??= import(address)).then((viewer) => viewer.render(component));
}
