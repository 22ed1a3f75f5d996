// What the server says once, at the start: the rules that it knows, its engines and its FILE.

import { get } from "./api.js";

/** @type {Session} */
export const session = await get("api/session");

const forms = new Map(session.forms.map((form) => [form.kind, form]));

/** @param {string} kind @returns {Form} */
export function formOf(kind) {
  return forms.get(kind) ?? { kind, title: kind, about: "", section: "", fields: [], steps: null };
}
