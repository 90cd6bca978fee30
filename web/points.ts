import { box, density, make } from "./dom";
import type { Drawn, Pair } from "./protocol";
import type { Slide } from "./slide";

export const arrows: Record<string, Pair> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The place among the kernel's pixels that a canvas point shows, in the 2D view. */
export function kernelPlace(slide: Slide, { placement, size }: Drawn, [x, y]: Pair): Pair {
  const down = (y - placement.top) / placement.zoom;
  return [(x - placement.left) / placement.zoom, slide.state.view.flip === "true" ? size[1] - down : down];
}

/** The reverse. */
export function canvasPlace(slide: Slide, { placement, size }: Drawn, [x, y]: Pair): Pair {
  const down = slide.state.view.flip === "true" ? size[1] - y : y;
  return [placement.left + x * placement.zoom, placement.top + down * placement.zoom];
}

/** A handle on the picture for each of the scene's points. As in a field, the shorter side spans -1..1 and y points up. */
export class Points {
  private readonly handles = new Map<string, HTMLButtonElement>();
  private drawn: Drawn | null = null;

  constructor(private readonly slide: Slide) {
    for (const { name, kind } of slide.about.controls) if (kind === "point") this.handles.set(name, this.handle(name));
    box("points").replaceChildren(...this.handles.values());
  }

  /** Null hides them. */
  place(drawn: Drawn | null): void {
    this.drawn = drawn;
    box("points").hidden = drawn === null;
    if (drawn === null) return;
    const [width, height] = drawn.size;
    const unit = Math.min(width, height) / 2;
    for (const [name, handle] of this.handles) {
      const [x, y] = this.valueOf(name);
      const [left, top] = canvasPlace(this.slide, drawn, [width / 2 + x * unit, height / 2 - y * unit]);
      handle.style.left = `${left / density()}px`;
      handle.style.top = `${top / density()}px`;
    }
  }

  private valueOf(name: string): Pair {
    const { machine, state } = this.slide;
    const [x = 0, y = 0] = machine.engine.call("frame", { state }).reply.values[name] ?? [];
    return [x, y];
  }

  private move(name: string, to: Pair): void {
    // Off the picture, its handle might be out of reach.
    const size = this.drawn?.size ?? [1, 1];
    this.slide.state.values[name] = to.map((value, axis) => {
      const reach = (size[axis] ?? 1) / Math.min(...size);
      return Math.round(Math.max(-reach, Math.min(value, reach)) * 1000) / 1000;
    });
    this.slide.changed("run");
  }

  private handle(name: string): HTMLButtonElement {
    const handle = make(
      "button",
      { ariaLabel: `Point ${name}. Drag it, or use the arrow keys.` },
      make("span", {}, name),
    );
    handle.onpointerdown = (event): void => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event): void => {
      if (this.drawn === null || !handle.hasPointerCapture(event.pointerId)) return;
      const { left, top } = box("stage").getBoundingClientRect();
      const [x, y] = kernelPlace(this.slide, this.drawn, [
        (event.clientX - left) * density(),
        (event.clientY - top) * density(),
      ]);
      const [width, height] = this.drawn.size;
      const unit = Math.min(width, height) / 2;
      this.move(name, [(x - width / 2) / unit, (height / 2 - y) / unit]);
    };
    handle.onkeydown = (event): void => {
      const step = arrows[event.key];
      if (step === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      const [x, y] = this.valueOf(name);
      this.move(name, [x + 0.02 * step[0], y - 0.02 * step[1]]);
    };
    return handle;
  }
}
