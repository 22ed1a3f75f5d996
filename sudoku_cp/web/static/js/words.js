// Small turns of phrase.

/**
 * "1 clue", "2 clues".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A message of the server's, as a sentence. A cell's name keeps its case.
 * @param {string} text
 */
export function sentence(text) {
  const opened = /^r\d/.test(text) ? text : capitalised(text);
  return /[.?]$/.test(opened) ? opened : `${opened}.`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
