// The server's picture of the grid, with its rules and digits lit or dimmed by their ids.

import { frameOf, isCell } from "./cells.js";
import { byId, parsePicture } from "./dom.js";
import { givenAt } from "./draft.js";
import { currentReading, state, watch } from "./state.js";

/** In the picture, cell RrCc is centred on (c, r) times this. */
export const UNIT = 48;
/** How many cells' width is kept around the grid, for outside clues. */
const MARGIN = 0.95;
/** The picture's own blank border, which the page can do without. */
const PADDING = 0.25 * UNIT;

const holder = byId("picture");
let shown = "";

export function startBoard() {
  watch(
    ["draft", "reading", "answers", "walk", "shownSolution", "showsCandidates", "dimsRedundant"],
    showPicture,
  );
}

/** The richest picture of the current draft, if any has come. */
function currentPicture() {
  const { answers, walk, shownSolution, showsCandidates } = state;
  if (walk?.picture) return walk.picture;
  if (shownSolution !== null) return answers.solutions?.[shownSolution];
  return (showsCandidates && answers.picture) || currentReading()?.picture;
}

function showPicture() {
  const picture = currentPicture();
  holder.classList.toggle("outdated", !picture);
  if (!picture) {
    // Until the new one comes, the old shows only its clues.
    if (state.reading) place(state.reading.picture, state.reading.draft);
    markClues([], []);
    return;
  }
  place(picture, state.draft);
  const diagnosis = state.walk ? undefined : state.answers.diagnosis;
  markClues(diagnosis?.conflict ?? [], (state.dimsRedundant && diagnosis?.redundant) || []);
}

/** @param {string} picture @param {Draft} draft */
function place(picture, draft) {
  if (picture === shown) return;
  shown = picture;
  const svg = parsePicture(picture);
  const viewBox = withMargin(svg.viewBox.baseVal, draft);
  svg.querySelector("title")?.remove();
  svg.setAttribute("viewBox", viewBox);
  byId("overlay").setAttribute("viewBox", viewBox);
  quietenDigits(svg, draft);
  holder.replaceChildren(svg);
}

/**
 * The setter's own clues must stand out, so a digit that follows from them is smaller, and a cell
 * that could still be anything is faint.
 * @param {SVGSVGElement} svg
 * @param {Draft} draft
 */
function quietenDigits(svg, draft) {
  const { lowest, highest } = frameOf(draft);
  for (const part of svg.querySelectorAll("[data-id]")) {
    const id = part.getAttribute("data-id") ?? "";
    if (state.walk || !isCell(id) || givenAt(draft, id) !== null) continue;
    part.classList.toggle("forced", part.childElementCount === 1);
    part.classList.toggle(
      "free",
      part.childElementCount === highest - lowest + 1 && !part.querySelector("circle"),
    );
  }
}

/** @param {DOMRect} box @param {Draft} draft */
function withMargin(box, draft) {
  const { height, width } = frameOf(draft);
  const left = Math.min(box.x + PADDING, (0.5 - MARGIN) * UNIT);
  const top = Math.min(box.y + PADDING, (0.5 - MARGIN) * UNIT);
  const right = Math.max(box.x + box.width - PADDING, (width + 0.5 + MARGIN) * UNIT);
  const bottom = Math.max(box.y + box.height - PADDING, (height + 0.5 + MARGIN) * UNIT);
  return `${left} ${top} ${right - left} ${bottom - top}`;
}

/** @param {Clue[]} conflict @param {Clue[]} redundant */
function markClues(conflict, redundant) {
  const lit = idsOf(conflict);
  const dimmed = idsOf(redundant.filter((clue) => !clue.limit));
  for (const part of holder.querySelectorAll("[data-id]")) {
    const id = part.getAttribute("data-id") ?? "";
    part.classList.toggle("conflict", lit.has(id));
    part.classList.toggle("redundant", dimmed.has(id));
  }
}

/** @param {Clue[]} clues */
function idsOf(clues) {
  return new Set(
    clues.flatMap(
      ({ given, limit, rules }) => given ?? limit ?? rules?.map((place) => `rule-${place}`),
    ),
  );
}
