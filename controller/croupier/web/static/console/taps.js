// Taps are read from the pointer. A browser gives no click if the button is redrawn under the
// finger, is disabled for the moment, or is touched before another finger has lifted.

import { traitsOf } from "../shared/keys.js";

/** @typedef {{ x: number, y: number, at: number, box: DOMRect }} Tap */

// A finger rolls a little as it lifts.
const SLIP_PIXELS = 15;

/**
 * Gives the handler of buttons' clicks.
 * @param {(node: HTMLButtonElement, tap: Tap) => void} hear Called for each tap.
 * @returns {(node: HTMLButtonElement, click: MouseEvent) => void}
 */
export function hearTaps(hear) {
  /** @type {Map<number, Omit<Tap, "at"> & { node: HTMLButtonElement }>} */
  const touches = new Map();
  addEventListener("pointerdown", ({ target, button, pointerId, x, y }) => {
    const node = target instanceof Element ? target.closest("button") : null;
    touches.delete(pointerId);
    if (button === 0 && node && traitsOf(node)) {
      touches.set(pointerId, { node, x, y, box: node.getBoundingClientRect() });
    }
  });
  addEventListener("pointercancel", ({ pointerId }) => touches.delete(pointerId));
  addEventListener("pointerup", ({ pointerId, x, y, timeStamp }) => {
    const touch = touches.get(pointerId);
    touches.delete(pointerId);
    if (touch && isWithin(touch.box, { x, y }, SLIP_PIXELS)) {
      hear(touch.node, { ...touch, at: timeStamp });
    }
  });
  return (node, { detail, timeStamp }) => {
    if (detail > 0) return; // heard already, unless it comes from an aid such as a screen reader
    const box = node.getBoundingClientRect();
    hear(node, { x: box.x + box.width / 2, y: box.y + box.height / 2, at: timeStamp, box });
  };
}

/**
 * @param {DOMRect} box
 * @param {{ x: number, y: number }} point
 */
export function isWithin({ left, right, top, bottom }, { x, y }, margin = 0) {
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}
