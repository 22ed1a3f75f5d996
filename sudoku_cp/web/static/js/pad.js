// The buttons for digits. While a rule's number has the focus, they type that instead.

import { erase, giveDigit, toggleLimit } from "./actions.js";
import { frameOf } from "./cells.js";
import { button, byId, el, focusGrid, refill } from "./dom.js";
import { state, update, watch } from "./state.js";

const pad = byId("pad");

export function startPad() {
  watch(["draft", "isLimiting", "isAdding"], showPad);
  byId("inspector").addEventListener("focusin", showPad);
  byId("inspector").addEventListener("focusout", () => setTimeout(showPad));
  pad.addEventListener("mousedown", (event) => {
    event.preventDefault(); // a click here does not take the keys away
    if (!focusedNumber()) focusGrid();
  });
}

function focusedNumber() {
  return /** @type {HTMLInputElement | null} */ (
    document.querySelector("#inspector [data-control=integer]:focus")
  );
}

function showPad() {
  const field = focusedNumber();
  const [digits, others] = field ? numberButtons(field) : gridButtons();
  pad.classList.toggle("many", digits.length > 12);
  refill(pad, el("div", { class: "digits" }, ...digits), el("div", { class: "row" }, ...others));
}

function gridButtons() {
  const { lowest, highest } = frameOf(state.draft);
  const digits = Array.from({ length: highest - lowest + 1 }, (_, at) => lowest + at);
  const enter = state.isLimiting ? toggleLimit : giveDigit;
  return [
    digits.map((digit) => button(digit, () => enter(digit))),
    [
      button("Erase", erase, { title: "Delete" }),
      button("Limit", () => update({ isLimiting: !state.isLimiting }), {
        title: "Digits limit a cell to a set, as with Shift",
        "aria-pressed": String(state.isLimiting),
      }),
      button("Add to selection", () => update({ isAdding: !state.isAdding }), {
        title: "Each stroke adds to the selection, as with Ctrl",
        "aria-pressed": String(state.isAdding),
      }),
    ],
  ];
}

/** @param {HTMLInputElement} field */
function numberButtons(field) {
  const put = (/** @type {string} */ text, start = field.selectionStart ?? 0) => {
    field.setRangeText(text, start, field.selectionEnd ?? 0, "end");
    field.dispatchEvent(new Event("input"));
  };
  return [
    [..."1234567890-"].map((sign) => button(sign, () => put(sign))),
    [button("Clear", () => put("", 0)), button("OK", focusGrid, { class: "primary" })],
  ];
}
