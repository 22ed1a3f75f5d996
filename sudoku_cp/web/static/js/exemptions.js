// A rule never looks at another, so a negative rule lists the marked pairs that it passes over.
// Here that list follows the marks as they are drawn and removed.

import { stepBetween } from "./cells.js";
import { withRules } from "./draft.js";
import { formOf } from "./session.js";

/**
 * The draft after an edit, with exemptions for the marks that came and none for those that went.
 * @param {Draft} before
 * @param {Draft} after
 */
export function withExemptions(before, after) {
  const followed = after.rule.map((rule, place) => {
    if (!formOf(rule.kind).exempts) return rule;
    const earlier = before.rule.includes(rule) ? rule : before.rule[place]; // none, if it is new
    const old = earlier ? marksFor(earlier, before) : [];
    const current = marksFor(rule, after);
    const gone = less(old, current);
    const kept = less(rule.exempt ?? [], gone);
    const exempt = [...kept, ...less(less(current, old), kept)];
    if (gone.length === 0 && exempt.length === kept.length) return rule;
    return { ...rule, exempt: exempt.length > 0 ? exempt : undefined };
  });
  return withRules(after, followed);
}

/**
 * The marked pairs; or, for a rule in one cell, its neighbours that have the same mark.
 * @param {Rule} rule
 * @param {Draft} draft
 * @returns {(Cell | Cell[])[]}
 */
function marksFor(rule, draft) {
  const marks = draft.rule.filter((other) => formOf(rule.kind).exempts?.includes(other.kind));
  if (!rule.cell) return marks.map((mark) => mark.cells).filter((pair) => pair?.length === 2);
  const isBeside = (/** @type {Cell} */ cell) => Math.hypot(...stepBetween(rule.cell, cell)) === 1;
  return marks.flatMap((mark) => (mark.cell && isBeside(mark.cell) ? [mark.cell] : []));
}

/** @param {(Cell | Cell[])[]} items @param {(Cell | Cell[])[]} others */
function less(items, others) {
  const keyOf = (/** @type {Cell | Cell[]} */ item) => String([item].flat().sort());
  const keys = new Set(others.map(keyOf));
  return items.filter((item) => !keys.has(keyOf(item)));
}
