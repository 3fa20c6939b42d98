// Taps are read from the pointer. A browser gives no click if the button is redrawn under the
// finger, is disabled for the moment, or is touched before another finger has lifted.

import { traitsOf } from "../shared/keys.js";

// A finger rolls a little as it lifts.
const SLIP_PIXELS = 15;

/** Calls `hear(button, { x, y, at, box })` for each tap. Gives the handler of buttons' clicks. */
export function hearTaps(hear) {
  const touches = new Map();
  addEventListener("pointerdown", ({ target, button, pointerId, x, y }) => {
    const node = target.closest?.("button");
    touches.delete(pointerId);
    if (button === 0 && traitsOf(node)) {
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

export function isWithin({ left, right, top, bottom }, { x, y }, margin = 0) {
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}
