// Which chips a table's rack has.

const CHIPS_MAX = 6;
const MINIMUMS_MAX = 4;
const TOUCHES_MAX = 5;
const LADDER = [1, 5, 25, 100, 500];
// A stake against a bank has no posted maximum.
const REACH = 10_000;

/**
 * Chips that make every minimum, and then the usual ones, up to a tenth of the maximum or more.
 * @param {Pick<Wire.WagerView, "min" | "max">[]} wagers
 * @param {number} minorDigits
 */
export function denominations(wagers, minorDigits) {
  const minimums = ascending(wagers.map(({ min }) => min));
  const [least] = minimums;
  const most = Math.min(Math.max(...wagers.map(({ max }) => max)), Math.max(...minimums) * REACH);
  const usual = usualChips(10 ** minorDigits, most);
  // A table of $15 has $5 chips too.
  const step = usual.findLast((value) => least % value === 0 && least <= value * TOUCHES_MAX);
  const needed = ascending([step ?? least, ...forMinimums(minimums)]);
  const others = usual.filter((value) => value > least && !needed.includes(value));
  return ascending([...needed, ...spread(others, CHIPS_MAX - needed.length, most)]);
}

/** @param {number[]} minimums From the least. */
function forMinimums(minimums) {
  /** @type {number[]} */
  const chips = [];
  for (const min of minimums) {
    if (!chips.some((chip) => min % chip === 0 && min < chip * TOUCHES_MAX)) chips.push(min);
  }
  if (chips.length <= MINIMUMS_MAX) return chips;
  return [minimums.reduce(commonDivisor), ...chips.slice(1 - MINIMUMS_MAX)];
}

/**
 * @param {number} unit
 * @param {number} most
 */
function usualChips(unit, most) {
  const values = [];
  for (let scale = unit; scale <= most; scale *= 1000) {
    values.push(...LADDER.map((value) => value * scale));
  }
  return values.filter((value) => value <= most);
}

/**
 * The lowest values, spaced out if they would otherwise stop far short of `most`.
 * @param {number[]} values
 * @param {number} count
 * @param {number} most
 */
function spread(values, count, most) {
  const top = values.findLastIndex((value) => value * 10 < most) + 1;
  const span = Math.min(Math.max(top + 1, count), values.length);
  if (span <= count) return values.slice(0, span);
  return Array.from({ length: count }, (_, n) => values[Math.floor(((n + 1) * span) / count) - 1]);
}

/**
 * @param {number} one
 * @param {number} other
 * @returns {number}
 */
function commonDivisor(one, other) {
  return other === 0 ? one : commonDivisor(other, one % other);
}

/** Each once. @param {number[]} values */
function ascending(values) {
  return [...new Set(values)].sort((one, other) => one - other);
}
