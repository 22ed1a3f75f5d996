// Picking one puzzle from a set, with a preview.

import { readDraft } from "./api.js";
import { button, el, parsePicture, refill, showDialog } from "./dom.js";
import { clueCount } from "./draft.js";
import { counted, messageOf, sentence } from "./words.js";

/**
 * Lists a set's records, from the one with this index.
 * @typedef {(start: number) => Promise<Listing>} Source
 */

const VISIBLE_ROWS = 14;

/**
 * The record that is picked, or null.
 * @param {Source} source
 * @param {Listing} opening its first records
 * @returns {Promise<Listed | null>}
 */
export function pickFrom(source, opening) {
  let listing = opening;
  let start = 0;
  const pageSize = opening.entries.length;
  const list = el("select", { size: VISIBLE_ROWS, "aria-label": "The puzzles" });
  const preview = el("div", { class: "preview" });
  const number = el("input", {
    type: "number",
    min: 1,
    "aria-label": "Go to puzzle number",
    placeholder: "Go to no.",
  });
  const earlier = button("Earlier", () => turnTo(Math.max(start - pageSize, 0)));
  const later = button("Later", () => turnTo(start + pageSize));
  const confirm = button("Open this one", pick, { class: "primary" });
  const paging = opening.hasMore ? [earlier, later, number] : [];
  const dialog = showDialog(
    "Pick a puzzle",
    el("div", { class: "picker" }, list, preview),
    el("div", { class: "row" }, confirm, ...paging),
  );

  const current = () => listing.entries[list.selectedIndex];
  const complain = (/** @type {string} */ message) =>
    refill(preview, el("p", { class: "error" }, sentence(message)));

  function pick() {
    if (current().draft) dialog.close("picked");
  }

  function showList() {
    refill(
      list,
      ...listing.entries.map((entry, at) =>
        el("option", {}, `${start + at + 1}. ${summary(entry)}`),
      ),
    );
    list.selectedIndex = 0;
    earlier.disabled = start === 0;
    later.disabled = !listing.hasMore;
    list.focus();
    showPreview();
  }

  async function showPreview() {
    const entry = current();
    confirm.disabled = !entry.draft;
    try {
      if (!entry.draft) throw new Error(`line ${entry.line}: ${entry.error}`);
      const { picture } = await readDraft(entry.draft);
      if (entry === current()) refill(preview, parsePicture(picture));
    } catch (error) {
      complain(messageOf(error));
    }
  }

  /** @param {number} first */
  async function turnTo(first) {
    try {
      const page = await source(first);
      if (page.entries.length === 0) throw new Error(`the set has no puzzle ${first + 1}`);
      listing = page;
      start = first;
      showList();
    } catch (error) {
      complain(messageOf(error));
    }
  }

  list.addEventListener("change", showPreview);
  list.addEventListener("dblclick", pick);
  list.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    pick();
  });
  number.addEventListener("change", () =>
    turnTo(Math.max(Math.floor(number.valueAsNumber) || 1, 1) - 1),
  );
  showList();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () =>
      resolve(dialog.returnValue === "picked" ? current() : null),
    );
  });
}

/** @param {Listed} entry */
function summary({ draft, line }) {
  if (!draft) return `(line ${line} cannot be read)`;
  return [draft.name, draft.shape, counted(clueCount(draft), "clue")].filter(Boolean).join(" · ");
}
