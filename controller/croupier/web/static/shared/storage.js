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
