// A kiosk may forbid storage. The pages then work, but forget on a reload.

/**
 * @param {string} key
 * @returns {unknown}
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`croupier/${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`croupier/${key}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}

/** @param {(key: string) => boolean} unwanted */
export function forget(unwanted) {
  try {
    for (const name of Object.keys(localStorage)) {
      const [, key] = /^croupier\/(.*)/s.exec(name) ?? [];
      if (key && unwanted(key)) localStorage.removeItem(name);
    }
  } catch {
    // See above.
  }
}
