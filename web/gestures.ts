import { density } from "./dom";
import type { Move, Pair } from "./protocol";

/** Places are in canvas pixels. */
export interface Gestures {
  tap(at: Pair): void;
  /** Null when the pointer leaves. */
  hover(at: Pair | null): void;
  /** A drag's `at` is where it began. `now` is where the one finger or the mouse is. */
  move(move: Move, now: Pair | null): void;
}

/** Turns a mouse, a pen and fingers into taps, drags and zooms. */
export function watchGestures(element: HTMLElement, target: () => Gestures, signal: AbortSignal): void {
  const down = new Map<number, Pair>();
  let start: Pair = [0, 0];
  let dragging = false;
  const place = (event: MouseEvent): Pair => {
    const { left, top } = element.getBoundingClientRect();
    return [(event.clientX - left) * density(), (event.clientY - top) * density()];
  };
  const distance = (a: Pair, b: Pair): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void => element.addEventListener(name, listener, { signal, passive: false });

  on("pointerdown", (event) => {
    if (event.button !== 0 || (event.target instanceof Element && event.target.closest("button"))) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place(event));
    start = place(event);
    dragging = down.size > 1;
    target().hover(start);
  });
  on("pointermove", (event) => {
    const [before, now] = [down.get(event.pointerId), place(event)];
    if (before === undefined) return target().hover(now);
    dragging ||= distance(start, now) > 6 * density();
    if (!dragging) return;
    down.set(event.pointerId, now);
    const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
    const share = other === undefined ? 1 : 0.5;
    target().move(
      { kind: "drag", at: start, by: [(now[0] - before[0]) * share, (now[1] - before[1]) * share] },
      other === undefined ? now : null,
    );
    if (other === undefined) return;
    const at: Pair = [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2];
    target().move(
      { kind: "zoom", at, factor: Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1) },
      null,
    );
  });
  on("pointerup", (event) => {
    if (down.delete(event.pointerId) && !dragging) target().tap(start);
  });
  on("pointercancel", (event) => down.delete(event.pointerId));
  // A finger leaves whenever it is lifted, and what it pointed at should stay.
  on("pointerleave", (event) => event.pointerType === "touch" || target().hover(null));
  on("wheel", (event) => {
    // Inside a course's page, the wheel scrolls that page until the reader has clicked here.
    if (window !== window.top && document.activeElement !== element && !event.ctrlKey) return;
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    target().move({ kind: "zoom", at: place(event), factor: 1.3 ** -Math.max(-3, Math.min(notches, 3)) }, null);
  });
}
