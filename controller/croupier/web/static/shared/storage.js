// A kiosk may forbid storage. The pages then work, but forget on a reload.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`croupier/${key}`));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`croupier/${key}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
