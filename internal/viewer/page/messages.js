// Errors, warnings and passing notices.
import { byId, make, write } from "./dom.js";

const noticeMs = 6000;
let noticeTimer = 0;

/**
 * @param {string} title
 * @param {string} text none hides the box
 */
export function showProblem(title, text) {
  byId("problem").hidden = text === "";
  write("problem-title", title);
  write("problem-text", text);
}

/** @param {string[]} warnings */
export function showWarnings(warnings) {
  const list = byId("warning-list");
  byId("warnings").hidden = warnings.length === 0;
  if (list.textContent !== warnings.join("")) list.replaceChildren(...warnings.map((text) => make("li", {}, text)));
}

/**
 * @param {string} text
 * @param {boolean} failed
 */
export function showNotice(text, failed) {
  byId("notice").classList.toggle("failed", failed);
  write("notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => write("notice", ""), noticeMs);
}
