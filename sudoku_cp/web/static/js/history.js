// Every change of the draft passes through here, so that it can be undone.

import { isInside } from "./cells.js";
import { state, update } from "./state.js";

const MOST_UNDONE = 500;

/**
 * Edits of one run, such as the keys typed in one field, are undone together.
 * @type {unknown}
 */
let currentRun = null;

/** @param {Draft} draft @param {{run?: unknown, also?: Partial<State>}} options */
export function edit(draft, { run = null, also = {} } = {}) {
  if (JSON.stringify(draft) === JSON.stringify(state.draft)) {
    update(also);
    return;
  }
  const continues = run !== null && run === currentRun;
  const past = continues ? state.past : [...state.past, state.draft].slice(-MOST_UNDONE);
  show(draft, { past, future: [], ...also });
  currentRun = run;
}

export function undo() {
  const draft = state.past.at(-1);
  if (draft) show(draft, { past: state.past.slice(0, -1), future: [...state.future, state.draft] });
}

export function redo() {
  const draft = state.future.at(-1);
  if (draft) show(draft, { past: [...state.past, state.draft], future: state.future.slice(0, -1) });
}

/**
 * Make a draft the current one. All that was found about the last goes at the same moment.
 * @param {Draft} draft
 * @param {Partial<State>} also
 */
export function show(draft, also) {
  currentRun = null;
  const isStillThere = (/** @type {Cell} */ cell) => isInside(draft, cell, 1);
  const question = JSON.stringify({
    ...draft,
    name: undefined,
    author: undefined,
    ruleset: undefined,
  });
  const outdated =
    question === state.question ? {} : { answers: {}, walk: null, shownSolution: null };
  update({
    draft,
    question,
    ...outdated,
    pointed: [],
    chosen: draft.rule.length === state.draft.rule.length ? state.chosen : null,
    strokes: state.strokes.flat().every(isStillThere) ? state.strokes : [],
    cursor: isStillThere(state.cursor) ? state.cursor : "r1c1",
    ...also,
  });
}
