// Saving FILE, and saying whether the puzzle has changed since.

import { post, Refusal } from "./api.js";
import { button, byId, download, el, showDialog } from "./dom.js";
import { fileStem } from "./exporting.js";
import { notify } from "./notice.js";
import { openFile } from "./opening.js";
import { session } from "./session.js";
import { state, update, watch } from "./state.js";
import { messageOf } from "./words.js";

const CHANGED_ON_DISK = 409;

/** One save waits for the last, whose stamp it needs. */
let saving = Promise.resolve();

export function startSaving() {
  byId("save").addEventListener("click", save);
  byId("rescue").addEventListener("click", () => {
    download(new Blob([JSON.stringify(state.draft)]), `${fileStem()}.json`);
  });
  watch(["draft", "saved"], showFileState);
  watch(["isOffline"], () => {
    byId("offline").hidden = !state.isOffline;
  });
}

export function isUnsaved() {
  return JSON.stringify(state.draft) !== state.saved.text;
}

function showFileState() {
  const { file } = session;
  const isOnDisk = !file || state.saved.stamp !== "";
  const condition = isUnsaved()
    ? "unsaved changes"
    : file && (isOnDisk ? "saved" : "not written yet");
  byId("file-state").textContent = [file?.target, condition].filter(Boolean).join(" · ");
  document.title = `${isUnsaved() ? "• " : ""}${state.draft.name ?? file?.name ?? "Untitled"} – sudoku-cp`;
}

/** With no FILE, the puzzle file is downloaded. */
export function save() {
  saving = saving.then(() => write(state.saved.stamp));
}

/** @param {string | null} expected the stamp that the file must have; null replaces it anyway */
async function write(expected) {
  const { draft } = state;
  let stamp = "";
  try {
    if (session.file) {
      ({ stamp } = await post("api/save", { draft, path: session.file.path, stamp: expected }));
      notify(`Saved ${session.file.target}.`);
    } else {
      const { text } = await post("api/export", { draft, to: "toml" });
      download(new Blob([text]), `${fileStem()}.toml`);
    }
    update({ saved: { text: JSON.stringify(draft), stamp } });
  } catch (error) {
    if (error instanceof Refusal && error.status === CHANGED_ON_DISK) askToReplace();
    else notify(`Not saved: ${messageOf(error)}.`, { isError: true });
  }
}

function askToReplace() {
  const { name, target } = /** @type {FileFacts} */ (session.file);
  const choice = (
    /** @type {string} */ label,
    /** @type {() => unknown} */ action,
    attributes = {},
  ) =>
    button(
      label,
      () => {
        dialog.close();
        action();
      },
      attributes,
    );
  const dialog = showDialog(
    `${target} has changed on disk`,
    el(
      "p",
      {},
      "It is not the version that this page opened or last saved. Replacing it loses what it now holds.",
    ),
    el(
      "div",
      { class: "row" },
      choice("Replace it with mine", () => write(null), { class: "danger" }),
      name === target && choice("Open the one on disk", openFile),
      choice("Cancel", () => {}),
    ),
  );
}
