import { box, button, make, say } from "./dom";
import type { Description } from "./protocol";

/** In the order of `Syntax`. */
const classes = [
  "",
  "keyword",
  "type",
  "builtin",
  "function",
  "number",
  "string",
  "comment",
  "directive",
  "directive",
  "sign",
];

export function showSource(about: Description): void {
  say("file", about.file);
  button("save-source").onclick = (): void => {
    const text = about.source.map((runs) => `${runs.map(([, part]) => part).join("")}\n`).join("");
    make("a", { href: `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`, download: about.file }).click();
  };
  say("formula", about.formula);
  const lines = document.createDocumentFragment();
  for (const runs of about.source) {
    const code = runs.map(([kind, text]) => (classes[kind] ? make("span", { className: classes[kind] }, text) : text));
    lines.append(make("li", {}, ...code));
  }
  box("source").replaceChildren(lines);
}

/** Lights those lines, with a few words after each. */
export function markLines(marks: Record<string, string>): void {
  const list = box("source");
  for (const line of list.querySelectorAll("[data-note]")) line.removeAttribute("data-note");
  for (const [line, note] of Object.entries(marks)) list.children[Number(line) - 1]?.setAttribute("data-note", note);
}
