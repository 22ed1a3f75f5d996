// The list of all kinds of rule, with a search.

import { button, el, refill, showDialog } from "./dom.js";
import { session } from "./session.js";

/** @param {(form: Form) => void} choose */
export function showRuleSearch(choose) {
  const query = el("input", {
    type: "search",
    "aria-label": "Search the rules",
    placeholder: "Search the rules",
  });
  const list = el("div", { class: "kinds" });
  const dialog = showDialog("All rules", query, list);
  dialog.classList.add("tall");

  const choice = (/** @type {Form} */ form) =>
    button(
      [el("b", {}, form.title), el("span", { class: "muted" }, form.about)],
      () => {
        dialog.close();
        choose(form);
      },
      { "data-kind": form.kind },
    );
  const show = () => {
    const words = query.value.trim().toLowerCase();
    const found = matches(words);
    const sections = words ? new Map([["", found]]) : Map.groupBy(found, (form) => form.section);
    const parts = [...sections].flatMap(([name, forms]) => [
      name && el("h3", {}, name),
      ...forms.map(choice),
    ]);
    refill(
      list,
      ...parts,
      found.length === 0 && "No rule matches. An expression can state almost any.",
    );
  };
  query.addEventListener("input", show);
  query.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    list.querySelector("button")?.click();
  });
  show();
  query.focus();
}

/**
 * Those that have the words as their name come first, then in their name, then in their meaning.
 * @param {string} words
 */
function matches(words) {
  const namesOf = (/** @type {Form} */ form) => [form.title.toLowerCase(), form.kind];
  const named = session.forms.filter((form) => namesOf(form).includes(words));
  const partly = session.forms.filter((form) => namesOf(form).some((name) => name.includes(words)));
  const meant = session.forms.filter((form) => form.about.toLowerCase().includes(words));
  return [...new Set([...named, ...partly, ...meant])];
}
