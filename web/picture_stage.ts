import { box, button, density, make, part, pen, resize, say, stageSize, theme } from "./dom";
import { canvasOf, ring } from "./drawing";
import type { Gestures } from "./gestures";
import { showLegend } from "./messages";
import { Overlay } from "./overlay";
import { arrows, canvasPlace, kernelPlace, Points } from "./points";
import type { Area, Drawn, Move, Pair } from "./protocol";
import type { Slide } from "./slide";
import { ChosenThread } from "./thread";

/** The 2D and the 3D view, with what lies over them. */
export class PictureStage implements Gestures {
  readonly overlay: Overlay;
  readonly thread: ChosenThread;
  /** It is drawn at the next animation frame. */
  stale = false;
  private readonly points: Points;
  private hasFrame = false;
  private undrawn = false;
  private frames = 0;
  private drawn: Drawn | null = null;
  private hovered: Pair | null = null;

  constructor(private readonly slide: Slide) {
    const redraw = (): void => {
      this.stale = this.hasFrame;
    };
    this.overlay = new Overlay(slide, redraw);
    this.thread = new ChosenThread(slide, redraw);
    this.points = new Points(slide);
    this.points.place(null);
    slide.listen((change) => {
      if (change === "view" || change === "run") redraw();
    });
    slide.on(button("save"), "click", () => this.save());
  }

  private get isFlat(): boolean {
    return this.slide.state.view.mode === "2d";
  }

  takeFrame(): void {
    this.hasFrame = this.undrawn = this.stale = true;
  }

  draw(): void {
    const { machine, state, showsMemory } = this.slide;
    this.stale = false;
    if (showsMemory) return this.points.place(null);
    const size = stageSize();
    // Where the CPU stands in for a graphics card, a canvas shows a plain picture far sooner than WebGL does.
    const plain = this.isFlat && state.view.overlay === "none" && state.view.contours === "false";
    const renderer = plain && machine.software ? null : machine.renderer;
    const [surface, marks] = [part("surface", HTMLCanvasElement), part("marks", HTMLCanvasElement)];
    surface.hidden = renderer === null;
    if (renderer !== null) resize(surface, size);
    resize(marks, size);
    const drawn = machine.engine.call("draw", { state, size, theme: theme(), renderer }).reply;
    this.drawn = drawn;
    if (this.undrawn) box("stage").dataset.frames = String(++this.frames);
    this.undrawn = false;
    showLegend("colour-legend", drawn.colours);
    box("colormap-row").hidden = drawn.colours === null;
    this.points.place(this.isFlat ? drawn : null);

    const context = pen(marks);
    context.clearRect(0, 0, ...size);
    if (renderer === null) {
      const { zoom, left, top } = drawn.placement;
      context.imageSmoothingEnabled = zoom < 1;
      context.drawImage(this.picture(), Math.round(left), Math.round(top), drawn.size[0] * zoom, drawn.size[1] * zoom);
    }
    if (this.isFlat) this.drawMarks(context, drawn, size);
  }

  tap(at: Pair): void {
    const pixel = this.pick(at)?.pixel ?? null;
    this.thread.choose(String(pixel) === String(this.thread.pixel) ? null : pixel);
  }

  hover(at: Pair | null): void {
    this.hovered = at;
    if (at !== null) this.point(at);
    this.readOut();
  }

  move(action: Move | { kind: "fit" }, now: Pair | null = null): void {
    const { machine, state, about } = this.slide;
    // A finger cannot hover, so in a scene that follows the pointer it moves that.
    if (about.usesPointer && this.isFlat && now !== null) return this.point(now);
    state.view = machine.engine.call("move", { state, action }).reply;
    this.slide.changed("view");
  }

  /** The arrows turn the 3D view, and in 2D move the chosen pixel. Returns whether the key did something. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const step = arrows[key];
    if (this.drawn === null || (step === undefined && key !== "Enter")) return false;
    const [across, down] = step ?? [0, 0];
    const [width, height] = stageSize();
    if (!this.isFlat) {
      if (step === undefined) this.tap([width / 2, height / 2]);
      else this.move({ kind: "drag", at: [0, 0], by: [(across * height) / 30, (down * height) / 30] });
      return true;
    }
    const { size } = this.drawn;
    const [x, y] = this.thread.pixel ?? [size[0] >> 1, size[1] >> 1];
    const stride = shiftKey ? 16 : 1;
    const within = (value: number, count: number): number => Math.max(0, Math.min(value, count - 1));
    const pixel: Pair = [
      within(x + across * stride, size[0]),
      within(y + down * stride * (this.slide.state.view.flip === "true" ? -1 : 1), size[1]),
    ];
    this.thread.choose(pixel);
    this.hover(canvasPlace(this.slide, this.drawn, [pixel[0] + 0.5, pixel[1] + 0.5]));
    return true;
  }

  private pick(at: Pair): { pixel: Pair; words: string } | null {
    return this.drawn === null ? null : this.slide.machine.engine.call("pick", { state: this.slide.state, at }).reply;
  }

  private point(at: Pair): void {
    if (!this.slide.about.usesPointer || !this.isFlat || this.drawn === null || this.pick(at) === null) return;
    this.slide.state.pointer = kernelPlace(this.slide, this.drawn, at);
    this.slide.changed("pointer");
  }

  private readOut(): void {
    say("readout", this.hovered === null || !this.isFlat ? "" : (this.pick(this.hovered)?.words ?? ""));
  }

  private drawMarks(context: CanvasRenderingContext2D, drawn: Drawn, size: Pair): void {
    const { zoom } = drawn.placement;
    const areaOf = ([x, y]: Pair, side: number): Area => {
      const [left, top] = canvasPlace(this.slide, drawn, [x + 0.5, y + 0.5]);
      return [left - side / 2, top - side / 2, side, side];
    };
    context.fillStyle = "#e69f0090";
    for (const pixel of this.thread.warp) context.fillRect(...areaOf(pixel, zoom));
    this.overlay.drawLabels(context, drawn.placement, size);
    if (this.thread.pixel !== null)
      ring(context, areaOf(this.thread.pixel, Math.max(zoom, 8 * density())), 1.5 * density());
    this.readOut();
  }

  private picture(): HTMLCanvasElement {
    const { reply, bytes } = this.slide.machine.engine.call("image", { state: this.slide.state, theme: theme() });
    return canvasOf(bytes, reply);
  }

  private save(): void {
    if (!this.hasFrame) return;
    make("a", {
      href: this.picture().toDataURL(),
      download: `${this.slide.about.file.replace(/\.\w+$/, "")}.png`,
    }).click();
  }
}
