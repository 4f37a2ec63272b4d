// Streamlit sends this file with every update of every view, so it only hands over to host.js.
export default async function (component) {
  const { assets, height } = component.data;
  if (!component.parentElement.querySelector(".explorable")) component.parentElement.style.minHeight = `${height}px`;
  const host = await import(new URL(`${assets}host.js`, location.href));
  return host.show(component);
}
