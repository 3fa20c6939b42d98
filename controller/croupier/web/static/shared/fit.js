const ZOOMS = [1, 0.92, 0.84, 0.76, 0.68, 0.6, 0.5];

/**
 * Sets the box's `--fit` to the largest zoom at which nothing spills out of it.
 * @param {HTMLElement} box
 * @param {(box: HTMLElement) => boolean} spills
 */
export function shrinkToFit(box, spills) {
  for (const zoom of ZOOMS) {
    box.style.setProperty("--fit", String(zoom));
    if (!spills(box)) return;
  }
}
