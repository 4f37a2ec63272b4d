// Streamlit sends this file with every update of every view, so it only hands over to host.js.
export default async function (component) {
  const { assets, height, view } = component.data;
  if (!component.parentElement.querySelector(".explorable")) component.parentElement.style.minHeight = `${height}px`;
  const load = (name) => import(new URL(`${assets}${name}.js`, location.href));
  load(view).catch(() => {}); // so that it loads beside host.js, which reports a failure
  const host = await load("host");
  return host.show(component);
}
