// The edits that keys, buttons and gestures have in common.

import { frameOf } from "./cells.js";
import { givenAt, withBlanks, withGiven, withLimit, withoutRules, withRules } from "./draft.js";
import { withExemptions } from "./exemptions.js";
import { edit, undo } from "./history.js";
import { notify } from "./notice.js";
import { insideOnly, isRedrawn, Misfit, rulesFrom } from "./placing.js";
import { nameOf, placeFields, rulesAt, valueFields } from "./rules.js";
import { formOf } from "./session.js";
import { selection, state, update } from "./state.js";

/** Where a digit goes: the selected cells of the grid. */
function targets() {
  return insideOnly(state.strokes, state.draft).flat();
}

/**
 * Make it the given of the selected cells.
 * @param {number} digit
 * @param {unknown} [run]
 */
export function giveDigit(digit, run) {
  const cells = targets();
  if (accepts(digit, cells)) edit(withGiven(withBlanks(state.draft, cells), cells, digit), { run });
}

/**
 * Add it to the digits that the selected cells are limited to, or take it out.
 * @param {number} digit
 * @param {unknown} [run]
 */
export function toggleLimit(digit, run, draft = state.draft) {
  const cells = targets().filter((cell) => givenAt(draft, cell) === null);
  if (!accepts(digit, cells)) return;
  const isInAll = cells.every((cell) => draft.candidates[cell]?.includes(digit));
  let limited = draft;
  for (const cell of cells) {
    const others = (draft.candidates[cell] ?? []).filter((other) => other !== digit);
    limited = withLimit(limited, cell, isInAll ? others : [...others, digit]);
  }
  edit(limited, { run });
}

/** @param {number} digit @param {Cell[]} cells */
function accepts(digit, cells) {
  const { lowest, highest } = frameOf(state.draft);
  if (cells.length === 0) notify("Select a cell for the digit first.");
  else if (digit < lowest || digit > highest) notify(`This grid holds ${lowest} to ${highest}.`);
  else return true;
  return false;
}

/** Erase the selection's digits; if it has none, the last rule there. */
export function erase() {
  const { draft, chosen } = state;
  const cells = targets();
  const hasDigits = cells.some((cell) => givenAt(draft, cell) !== null || cell in draft.candidates);
  const there = rulesAt(draft, selection());
  const isChosenMeant = chosen !== null && (there.includes(chosen) || selection().length === 0);
  const place = isChosenMeant ? chosen : there.at(-1);
  if (hasDigits) {
    edit(withBlanks(draft, cells));
  } else if (place !== undefined) {
    removeRules([place]);
    notify(`Removed ${nameOf(draft.rule[place])}.`, { action: ["Undo", undo] });
  }
}

/** The boxes, or the regions that have been drawn in their place. */
export function regions() {
  const drawn = state.draft.rule.find((rule) => formOf(rule.kind).replacesBoxes);
  return drawn?.regions ?? state.reading?.boxes ?? [];
}

/**
 * Make the selection a rule of this kind, and open that for editing. Says whether it could be.
 * A mark that is drawn again goes, as a switch would; but one with a value of its own is opened.
 * @param {Form} form
 */
export function drawRule(form) {
  try {
    const rules = rulesFrom(form, state.strokes, state.draft, regions());
    const twins = rules.map((rule) =>
      state.draft.rule.findLastIndex((old) => isRedrawn(old, rule)),
    );
    if (form.replacesBoxes) addRegions(form, rules[0]);
    else if (twins.includes(-1)) addRules(rules.filter((_, at) => twins[at] === -1));
    else if (valueFields(form).length === 0) removeRules(twins);
    else update({ chosen: twins[0] });
    return true;
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    return false;
  }
}

/** @param {Rule[]} rules */
export function addRules(rules) {
  const { draft } = state;
  const added = withRules(draft, [...draft.rule, ...rules]);
  const isDrawn = placeFields(formOf(rules[0].kind)).length > 0;
  const strokes = isDrawn ? freshStrokes() : state.strokes;
  edit(withExemptions(draft, added), { also: { chosen: added.rule.length - 1, strokes } });
}

/** What is selected once a rule has been drawn. The next strokes must not add to it. */
function freshStrokes() {
  return state.isAdding ? [] : [[state.cursor]];
}

/**
 * All regions are one rule, and a new one takes its cells from the others.
 * @param {Form} form
 * @param {Rule} drawn
 */
function addRegions(form, drawn) {
  const { draft } = state;
  const field = placeFields(form)[0].name;
  const region = drawn[field].flat();
  const found = draft.rule.findIndex((rule) => rule.kind === form.kind);
  const place = found < 0 ? draft.rule.length : found;
  /** @type {Cell[][]} */
  const old = draft.rule[place]?.[field] ?? [];
  const rest = old.map((cells) => cells.filter((cell) => !region.includes(cell)));
  const rule = { ...drawn, [field]: [...rest.filter((cells) => cells.length > 0), region] };
  const box = found < 0 && draft.houses !== false ? "none" : draft.box;
  const changed = withRules({ ...draft, box }, draft.rule.toSpliced(place, 1, rule));
  edit(changed, { also: { chosen: place, strokes: freshStrokes() } });
}

/** @param {number} place @param {Rule} rule @param {unknown} [run] */
export function replaceRule(place, rule, run) {
  const { draft } = state;
  edit(withExemptions(draft, withRules(draft, draft.rule.with(place, rule))), { run });
}

/**
 * The boxes come back when the regions that replaced them go.
 * @param {number[]} places
 */
export function removeRules(places) {
  const { draft } = state;
  const rest = withoutRules(draft, places);
  const hadRegions = places.some((place) => formOf(draft.rule[place].kind).replacesBoxes);
  const box = hadRegions && draft.box === "none" ? undefined : draft.box;
  edit(withExemptions(draft, { ...rest, box }));
}

/** Put down whatever is most in hand. */
export function backOut() {
  if (state.walk) update({ walk: null });
  else if (state.tool || state.chosen !== null) update({ tool: null, chosen: null });
  else update({ strokes: [] });
}
