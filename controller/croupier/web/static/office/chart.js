// A chart of columns. Each group's figures are also its text, for a pointer or a screen reader.

import { el, range, svg } from "../shared/dom.js";
import { number } from "../shared/words.js";

/** @typedef {{ label: string, values: number[], text: string }} Group */

const [WIDTH, HEIGHT] = [600, 220];
const PLOT = { left: 52, right: WIDTH - 4, top: 10, bottom: HEIGHT - 24 };
const STEPS = 4;
const LETTER_WIDTH = 7;
const LABEL_LETTERS_MIN = 6;
const BAR_WIDTH_MAX = 26;

/**
 * @param {string} title
 * @param {string[]} series The name of each of a group's values.
 * @param {Group[]} groups
 */
export function chart(title, series, groups) {
  const marks = scaleFor(groups.flatMap(({ values }) => values));
  const [low, high] = [marks[0], marks[marks.length - 1]];
  /** @param {number} value */
  const y = (value) => PLOT.bottom - ((value - low) / (high - low)) * (PLOT.bottom - PLOT.top);
  const slot = (PLOT.right - PLOT.left) / groups.length;
  const width = Math.min(BAR_WIDTH_MAX, (slot * 0.74) / series.length);
  const labelEvery = Math.ceil((LABEL_LETTERS_MIN * LETTER_WIDTH) / slot);

  const rules = marks.map((mark) => [
    svg(mark ? "line" : "line.zero", { x1: PLOT.left, x2: PLOT.right, y1: y(mark), y2: y(mark) }),
    svg("text.scale", { x: PLOT.left - 8, y: y(mark) + 4 }, short(mark)),
  ]);
  const columns = groups.map(({ label, values, text }, place) => {
    const middle = PLOT.left + slot * (place + 0.5);
    const bars = values.map((value, index) =>
      svg(`rect.series-${index}`, {
        x: middle + width * (index - series.length / 2),
        y: Math.min(y(value), y(0)),
        width: width - 1,
        height: value ? Math.max(1, Math.abs(y(value) - y(0))) : 0,
        rx: 1.5,
      }),
    );
    return svg(
      "g",
      { role: "listitem", "aria-label": text },
      svg("title", text),
      svg("rect.slot", { x: middle - slot / 2, y: 0, width: slot, height: PLOT.bottom }),
      bars,
      place % labelEvery === 0 &&
        svg("text", { x: middle, y: HEIGHT - 6 }, cut(label, (slot * labelEvery) / LETTER_WIDTH)),
    );
  });
  const legend = series.map((name, index) => el("span", el(`i.series-${index}`), name));
  return el(
    "figure.chart.panel",
    el("figcaption", el("span.caption", title), series.length > 1 && legend),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "list", "aria-label": title },
      svg("g", { "aria-hidden": "true" }, rules),
      columns,
    ),
  );
}

/** Round marks that take in zero and every value. @param {number[]} values */
function scaleFor(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max(1, (most - least) / STEPS);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  return range(count + 1).map((index) => (first + index) * step);
}

/** @param {number} value */
function short(value) {
  return number(value, { notation: "compact", maximumFractionDigits: 1 }).replace("-", "−");
}

/**
 * Its middle is dropped, as names on a floor differ at their ends.
 * @param {string} text
 * @param {number} room
 */
function cut(text, room) {
  const [letters, half] = [[...text], Math.floor((room - 1) / 2)];
  if (letters.length <= room) return text;
  return [...letters.slice(0, half), "…", ...letters.slice(-half)].join("");
}
