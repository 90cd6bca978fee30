import type { Pair, Theme } from "./protocol";

/** An element of page.html. */
export function part<Kind extends Element>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no #${id}.`);
  return element;
}

export const box = (id: string): HTMLElement => part(id, HTMLElement);
export const button = (id: string): HTMLButtonElement => part(id, HTMLButtonElement);
export const input = (id: string): HTMLInputElement => part(id, HTMLInputElement);
export const menu = (id: string): HTMLSelectElement => part(id, HTMLSelectElement);

/** A string among the children is always text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Hides the element while it has nothing to say. */
export function say(id: string, text: string): void {
  const element = box(id);
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

/** Leaves a field alone while the reader types in it. */
export function fill(field: HTMLInputElement, text: string): void {
  if (document.activeElement !== field && field.value !== text) field.value = text;
}

export function offer(select: HTMLSelectElement, names: string[], chosen: string): void {
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

export const darkSetting = (): MediaQueryList => matchMedia("(prefers-color-scheme: dark)");
export const theme = (): Theme => (darkSetting().matches ? "dark" : "light");

/** Canvas pixels for each of CSS. More than 2 would cost a phone much, and show little. */
export const density = (): number => Math.min(devicePixelRatio, 2);

/** In canvas pixels. */
export function stageSize(): Pair {
  const { width, height } = box("stage").getBoundingClientRect();
  return [Math.max(Math.round(width * density()), 1), Math.max(Math.round(height * density()), 1)];
}

export function resize(canvas: HTMLCanvasElement, [width, height]: Pair): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

export function pen(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (context === null) throw new Error("The browser has too little memory for a canvas.");
  return context;
}
