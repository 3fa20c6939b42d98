// A browser never asks again for a script or a style that failed, and a TV has nobody to reload it.
// This is written into each page, as a file of its own could fail too.

const RETRY_MS = 1000;
const ANSWER_MS = 5000;

/** A reload while the server is away would leave the browser's own error page. */
async function reloadOnceServed() {
  const asking = { method: "HEAD", signal: AbortSignal.timeout(ANSWER_MS) };
  const response = await fetch(location.href, asking).catch(() => null);
  if (response?.ok) location.reload();
  else setTimeout(reloadOnceServed, RETRY_MS);
}

/** @param {Event} event */
function rescue({ target }) {
  if (!(target instanceof Element && target.matches("script, link[rel=stylesheet]"))) return;
  removeEventListener("error", rescue, true);
  setTimeout(reloadOnceServed, RETRY_MS);
}

addEventListener("error", rescue, true);
