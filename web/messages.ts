import { box, make, say } from "./dom";
import type { Legend, Output } from "./protocol";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const showTrouble = (message: string): void => say("trouble", message);

export function showOutput({ printed, faults }: Output): void {
  say("printed", printed);
  box("printed-part").hidden = printed === "";
  say("fault", faults[0] === undefined ? "" : `In ${faults[0]}`);
}

export function showLegend(id: string, legend: Legend | null): void {
  const element = box(id);
  const key = JSON.stringify(legend);
  if (element.dataset.shown === key) return;
  element.dataset.shown = key;
  element.hidden = legend === null;
  if (legend === null) return;
  const patch = (className: string, background: string): HTMLElement => {
    const made = make("i", { className });
    made.style.background = background;
    return made;
  };
  const bar = make(
    "span",
    {},
    legend.low,
    patch("ramp", `linear-gradient(to right, ${legend.stops.join()})`),
    legend.high,
  );
  element.replaceChildren(
    legend.title,
    ...(legend.stops.length > 0 ? [bar] : []),
    ...legend.swatches.map(([colour, meaning]) => make("span", {}, patch("swatch", colour), meaning)),
  );
}
