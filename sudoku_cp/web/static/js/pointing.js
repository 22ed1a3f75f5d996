// Controls that show their cells on the grid.

import { update } from "./state.js";

/**
 * Listeners that mark these cells while a control has the pointer or the focus.
 * @param {Cell[]} cells
 */
export function pointingAt(cells) {
  const point = () => update({ pointed: cells });
  const leave = () => update({ pointed: [] });
  return { onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave };
}
