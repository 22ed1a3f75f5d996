// The grid's size, boxes and values, and the puzzle's name, author and rules in words.

import { Refusal, readDraft } from "./api.js";
import { frameOf } from "./cells.js";
import { byId, el, inputById, refill } from "./dom.js";
import { clueCount, reframed, withoutRules } from "./draft.js";
import { edit, undo } from "./history.js";
import { notify } from "./notice.js";
import { state, watch } from "./state.js";
import { counted, messageOf, sentence } from "./words.js";

const LONGEST_SIDE = 64;

/**
 * @typedef {{key: string, label: string, hint: string, write: (draft: Draft) => string, read:
 *   (text: string, draft: Draft) => Draft}} Setting
 */

/** @type {Setting[]} */
const FRAME = [
  {
    key: "shape",
    label: "Size",
    hint: "9, or 6x8",
    write: (draft) => draft.shape,
    read: withShape,
  },
  {
    key: "box",
    label: "Boxes",
    hint: "usual; or 2x3, or none",
    write: (draft) => draft.box ?? "",
    read: (text, draft) => ({ ...draft, box: text.toLowerCase() || undefined }),
  },
  { key: "values", label: "Digits", hint: "1-9", write: (draft) => draft.values, read: withValues },
  {
    key: "variables",
    label: "Variables",
    hint: "shade_*=0-1 total=3-17",
    write: writeVariables,
    read: withVariables,
  },
];

export function startSettings() {
  const author = el("input", { autocomplete: "off" });
  const ruleset = el("textarea", { rows: 3 });
  refill(
    byId("settings-form"),
    ...FRAME.map(frameControl),
    housesControl(),
    el("label", { class: "field" }, "Author", author),
    el("label", { class: "field" }, "Rules in words", ruleset),
  );
  bindText(inputById("title"), "name");
  bindText(author, "author");
  bindText(ruleset, "ruleset");
  watch(["draft"], () => {
    byId("settings-summary").textContent = state.draft.shape.replace("x", " × ");
  });
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {"name" | "author" | "ruleset"} key
 */
function bindText(box, key) {
  box.addEventListener("input", () =>
    edit({ ...state.draft, [key]: box.value || undefined }, { run: box }),
  );
  watch(["draft"], () => {
    const text = state.draft[key] ?? "";
    if (box.value !== text) box.value = text;
  });
}

/** @param {Setting} setting */
function frameControl({ key, label, hint, write, read }) {
  const error = el("p", { class: "error", id: `fault-frame-${key}`, role: "alert", hidden: true });
  const box = el("input", {
    placeholder: hint,
    autocomplete: "off",
    spellcheck: "false",
    "aria-describedby": error.id,
  });
  box.addEventListener("change", () => reframe((draft) => read(box.value.trim(), draft), error));
  watch(["draft"], () => {
    box.value = write(state.draft);
    error.hidden = true;
  });
  return el("div", { class: "control" }, el("label", { class: "field" }, label, box), error);
}

function housesControl() {
  const error = el("p", { class: "error", role: "alert", hidden: true });
  const box = el("input", { type: "checkbox" });
  const show = () => {
    box.checked = state.draft.houses !== false;
  };
  box.addEventListener("change", async () => {
    const houses = box.checked ? undefined : false;
    await reframe((draft) => ({ ...draft, houses, box: undefined }), error);
    show();
  });
  watch(["draft"], show);
  return el(
    "div",
    { class: "control" },
    el("label", { class: "check" }, box, "No repeats in a row, column or box"),
    error,
  );
}

/**
 * Make a change if the server accepts the grid, without the clues that then no longer fit.
 * @param {(draft: Draft) => Draft} change
 * @param {HTMLElement} error where to say why not
 */
async function reframe(change, error) {
  const before = state.draft;
  try {
    const [old, { draft, faults }] = await Promise.all([
      readDraft(before),
      readDraft(change(before)),
    ]);
    if (state.draft !== before) return reframe(change, error);
    const misfits = faults.map(({ rule }) => rule).filter((place) => old.places.includes(place));
    const after = withoutRules(draft, misfits);
    const lost = clueCount(before) - clueCount(after);
    error.hidden = true;
    edit(after);
    if (lost > 0)
      notify(`Removed ${counted(lost, "clue")} that the new grid cannot hold.`, {
        stays: true,
        action: ["Undo", undo],
      });
  } catch (failure) {
    const key = failure instanceof Refusal ? failure.key : null;
    error.textContent = sentence(messageOf(failure).replace(`${key}: `, ""));
    error.hidden = false;
  }
}

/**
 * Another size has its usual boxes and digits.
 * @param {string} text
 * @param {Draft} draft
 */
function withShape(text, draft) {
  const [, rows, columns = rows] = /^(\d+)(?:\s*[x×]\s*(\d+))?$/i.exec(text) ?? [];
  const [height, width] = [Number(rows), Number(columns)];
  if (![height, width].every((side) => side >= 1 && side <= LONGEST_SIDE)) {
    throw new Error(
      `a size is a number such as 6, or rows x columns such as 6x8, up to ${LONGEST_SIDE}`,
    );
  }
  if (`${height}x${width}` === draft.shape) return draft;
  return {
    ...reframed(draft, height, width, `1-${Math.max(height, width)}`),
    box: undefined,
    solution: undefined,
  };
}

/** @param {string} text @param {Draft} draft */
function withValues(text, draft) {
  const { height, width } = frameOf(draft);
  return reframed(draft, height, width, text.replaceAll(" ", "") || `1-${Math.max(height, width)}`);
}

/** @param {Draft} draft */
function writeVariables(draft) {
  return Object.entries(draft.variables ?? {})
    .map((pair) => pair.join("="))
    .join(" ");
}

/** @param {string} text @param {Draft} draft */
function withVariables(text, draft) {
  const items = text
    .replace(/\s*([=-])\s*/g, "$1")
    .split(/[\s,]+/)
    .filter(Boolean);
  const pairs = items.map((item) => item.split("="));
  if (pairs.some((pair) => pair.length !== 2))
    throw new Error("give each a name and values, as in total=3-17");
  return { ...draft, variables: pairs.length > 0 ? Object.fromEntries(pairs) : undefined };
}
