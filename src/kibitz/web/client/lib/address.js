// A game's address is /page/ID.

/** Version 0.1.0's addresses, /page#ID, lead to the same game. */
export function idInAddress() {
  const old = /^#([0-9a-f]{16})$/.exec(location.hash)?.[1];
  if (old) history.replaceState(null, "", `/${location.pathname.split("/")[1]}/${old}`);
  return location.pathname.split("/")[2] || null;
}

/**
 * Calls `route` now, and whenever the address changes by `navigate`, Back or Forward.
 * @param {() => unknown} route
 */
export function onAddress(route) {
  addEventListener("popstate", () => route());
  route();
}

/** @param {string} address Of this page. */
export function navigate(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** A query string, which leaves out what is empty. @param {Record<string, unknown>} fields */
export function queryOf(fields) {
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length ? `?${new URLSearchParams(given)}` : "";
}
