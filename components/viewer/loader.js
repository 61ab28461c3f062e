// The component's entry point. It is sent with every mount, so it only loads the rest.
export default function (component) {
  import(new URL(component.data.scripts.viewer, document.baseURI).href).then((viewer) =>
    viewer.render(component),
  );
}
