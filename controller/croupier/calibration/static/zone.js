// A hand's zone on the picture. Its edges are [left, top, right, bottom], as shares of the frame.

/** @typedef {number[]} Edges */
/** @typedef {(from: Edges, dx: number, dy: number) => Edges} Change */

const SIZE_MIN = 0.05;
const STEP = 0.01;
const SMALL_STEP = 0.002;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CORNERS = {
  "top left": [0, 1],
  "top right": [2, 1],
  "bottom left": [0, 3],
  "bottom right": [2, 3],
};

/** @param {number} share */
export const percent = (share) => `${100 * share}%`;
/** @param {string} hand */
export const titled = (hand) => hand[0].toUpperCase() + hand.slice(1);
/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {Change} */
function moved([left, top, right, bottom], dx, dy) {
  const x = clamp(dx, -left, 1 - right);
  const y = clamp(dy, -top, 1 - bottom);
  return [left + x, top + y, right + x, bottom + y];
}

/**
 * @param {Edges} edges
 * @param {number[]} corner The places in `edges` of its two sides.
 * @param {number} dx
 * @param {number} dy
 */
function resized(edges, [across, down], dx, dy) {
  const shifts = { [across]: dx, [down]: dy };
  return edges.map((edge, side) => {
    if (!(side in shifts)) return edge;
    const [least, most] =
      side < 2 ? [0, edges[side + 2] - SIZE_MIN] : [edges[side - 2] + SIZE_MIN, 1];
    return clamp(clamp(edge + shifts[side], least, most), 0, 1);
  });
}

export class Zone {
  #felt;
  #changed;
  #body;
  #corners;

  /**
   * @param {HTMLElement} felt
   * @param {string} hand
   * @param {Edges} edges
   * @param {() => void} changed
   */
  constructor(felt, hand, edges, changed) {
    this.hand = hand;
    this.edges = edges;
    this.#felt = felt;
    this.#changed = changed;
    this.#body = this.#grip("zone", `${titled(hand)} zone`, moved);
    this.#body.textContent = titled(hand);
    this.#corners = Object.entries(CORNERS).map(([name, sides]) => {
      /** @type {Change} */
      const resize = (from, dx, dy) => resized(from, sides, dx, dy);
      const grip = this.#grip(`corner ${name}`, `${titled(hand)} ${name} corner`, resize);
      return { grip, sides };
    });
    this.#draw();
  }

  /**
   * @param {string} className
   * @param {string} label
   * @param {Change} change
   */
  #grip(className, label, change) {
    const grip = Object.assign(document.createElement("button"), { type: "button", className });
    grip.dataset.hand = this.hand;
    grip.setAttribute("aria-label", label);
    grip.onkeydown = (key) => {
      if (!(key.key in ARROWS)) return;
      key.preventDefault();
      const [dx, dy] = ARROWS[key.key].map((way) => way * (key.shiftKey ? SMALL_STEP : STEP));
      this.#set(change(this.edges, dx, dy));
    };
    grip.onpointerdown = (start) => {
      const from = this.edges;
      const { width, height } = this.#felt.getBoundingClientRect();
      grip.setPointerCapture(start.pointerId);
      grip.onpointermove = (now) =>
        this.#set(
          change(from, (now.pageX - start.pageX) / width, (now.pageY - start.pageY) / height),
        );
    };
    grip.onlostpointercapture = () => {
      grip.onpointermove = null;
    };
    this.#felt.append(grip);
    return grip;
  }

  /** @param {Edges} edges */
  #set(edges) {
    this.edges = edges.map((edge) => Math.round(edge * 1000) / 1000);
    this.#draw();
    this.#changed();
  }

  #draw() {
    const [left, top, right, bottom] = this.edges;
    Object.assign(this.#body.style, {
      left: percent(left),
      top: percent(top),
      width: percent(right - left),
      height: percent(bottom - top),
    });
    for (const { grip, sides } of this.#corners) {
      const [across, down] = sides;
      grip.style.left = percent(this.edges[across]);
      grip.style.top = percent(this.edges[down]);
    }
  }
}
