// The draft and its history stay in the browser, so a reload or a stopped server loses nothing.

import { show } from "./history.js";
import { notify } from "./notice.js";
import { session } from "./session.js";
import { state, update, watch } from "./state.js";

const KEY = `sudoku-cp 1 ${session.file?.path ?? ""}`;
/**
 * So many edits can be undone after a reload. The draft is stored without them if they do not fit.
 */
const STORED_EDITS = 30;

let isRestoring = false;

/** Take up the work that was stored for this FILE. Says whether there was any. */
export function restore() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "null");
    if (!stored) return false;
    isRestoring = true;
    show(stored.draft, { past: stored.past, future: stored.future, chosen: null });
    update({ saved: stored.saved });
    return true;
  } catch {
    return false;
  } finally {
    isRestoring = false;
  }
}

export function startStoring() {
  watch(["draft", "saved"], store);
  addEventListener("storage", (event) => {
    if (event.key === KEY) restore(); // another tab has made an edit
  });
}

function store() {
  if (isRestoring) return;
  const { draft, saved, past, future } = state;
  const history = { past: past.slice(-STORED_EDITS), future: future.slice(-STORED_EDITS) };
  if (put({ draft, saved, ...history }) || put({ draft, saved, past: [], future: [] })) return;
  notify("This browser cannot keep the puzzle over a reload, so save it.", { isError: true });
}

/** @param {Partial<State>} work */
function put(work) {
  try {
    localStorage.setItem(KEY, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}
