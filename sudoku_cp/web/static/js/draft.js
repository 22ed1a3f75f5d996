// Changes to a draft. Each returns a new draft, and none touches the page.

import { cellAt, frameOf, isCell, isInside, locate } from "./cells.js";

/** @param {Draft} draft @param {Cell} cell */
export function givenAt(draft, cell) {
  const [row, column] = locate(cell);
  return draft.grid[row - 1]?.[column - 1] ?? null;
}

/** @param {Draft} draft */
export function isBlank(draft) {
  const hasGivens = draft.grid.flat().some((digit) => digit !== null);
  return !hasGivens && draft.rule.length === 0 && Object.keys(draft.candidates).length === 0;
}

/** @param {Draft} draft @param {Cell[]} cells @param {number | null} digit @returns {Draft} */
export function withGiven(draft, cells, digit) {
  const grid = draft.grid.map((digits, row) =>
    digits.map((old, column) => (cells.includes(cellAt(row + 1, column + 1)) ? digit : old)),
  );
  return { ...draft, grid };
}

/**
 * No digits means no limit.
 * @param {Draft} draft
 * @param {string} name
 * @param {number[]} digits
 * @returns {Draft}
 */
export function withLimit(draft, name, digits) {
  const candidates = { ...draft.candidates, [name]: digits.toSorted((a, b) => a - b) };
  if (digits.length === 0) delete candidates[name];
  return { ...draft, candidates };
}

/**
 * With neither givens nor limits in these cells.
 * @param {Draft} draft
 * @param {Cell[]} cells
 */
export function withBlanks(draft, cells) {
  return cells.reduce((rest, cell) => withLimit(rest, cell, []), withGiven(draft, cells, null));
}

/**
 * A named variable is given its value by a limit.
 * @param {Draft} draft
 * @param {Given[]} givens
 */
export function withGivens(draft, givens) {
  let changed = draft;
  for (const { name, digit } of givens) {
    changed = isCell(name)
      ? withGiven(withLoneLimitGone(changed, name), [name], digit)
      : withLimit(changed, name, [digit]);
  }
  return changed;
}

/**
 * A cell that is limited to one digit counts as a given.
 * @param {Draft} draft
 * @param {Cell} cell
 */
function withLoneLimitGone(draft, cell) {
  const isLone = givenAt(draft, cell) === null && draft.candidates[cell]?.length === 1;
  return isLone ? withLimit(draft, cell, []) : draft;
}

/** @param {Draft} draft @param {Rule[]} rule @returns {Draft} */
export function withRules(draft, rule) {
  return { ...draft, rule };
}

/** @param {Draft} draft @param {number[]} places */
export function withoutRules(draft, places) {
  return withRules(
    draft,
    draft.rule.filter((_, place) => !places.includes(place)),
  );
}

/** @param {Draft} draft @param {Clue[]} clues */
export function withoutClues(draft, clues) {
  let rest = draft;
  for (const { given, limit } of clues) {
    if (given) rest = withGiven(withLoneLimitGone(rest, given), [given], null);
    if (limit) rest = withLimit(rest, limit, []);
  }
  const places = clues.flatMap((clue) => clue.rules ?? []);
  return withoutRules(rest, places);
}

/**
 * On a grid of another shape or other values, with the givens and limits that still fit.
 * @param {Draft} draft
 * @param {number} height
 * @param {number} width
 * @param {string} values
 */
export function reframed(draft, height, width, values) {
  const grid = Array.from({ length: height }, () => Array(width).fill(null));
  const framed = { ...draft, shape: `${height}x${width}`, values, grid, candidates: {} };
  const { lowest, highest } = frameOf(framed);
  const fits = (/** @type {number} */ digit) => lowest <= digit && digit <= highest;
  framed.grid = grid.map((blanks, row) =>
    blanks.map((_, column) => {
      const digit = givenAt(draft, cellAt(row + 1, column + 1));
      return digit !== null && fits(digit) ? digit : null;
    }),
  );
  /** @type {Draft} */
  let limited = framed;
  for (const [name, digits] of Object.entries(draft.candidates)) {
    if (!isCell(name)) limited = withLimit(limited, name, digits);
    else if (isInside(framed, name)) limited = withLimit(limited, name, digits.filter(fits));
  }
  return limited;
}

/**
 * How many givens, limits and rules there are.
 * @param {Draft} draft
 */
export function clueCount(draft) {
  const givens = draft.grid.flat().filter((digit) => digit !== null);
  return givens.length + Object.keys(draft.candidates).length + draft.rule.length;
}
