import { box, button, density, fill, input, make, menu, part, pen, resize, say, stageSize, theme } from "./dom";
import { paintShapes, ring } from "./drawing";
import type { Gestures } from "./gestures";
import { Job } from "./job";
import { showOutput, showTrouble } from "./messages";
import type { Memory, MemoryAction, Move, Pair } from "./protocol";
import type { Slide } from "./slide";
import { markLines } from "./source";

const secondsAStop = 1.2;

/** The memory view, and its bar. A worker draws it. */
export class MemoryStage implements Gestures {
  readonly job: Job;
  private readonly sheet = make("canvas");
  private actions: MemoryAction[] = [];
  private hovered: Pair | null = null;
  private shown: Memory | null = null;
  /** Seconds since the last stop, while it plays. */
  private waited: number | null = null;

  constructor(private readonly slide: Slide) {
    this.job = new Job(() => this.draw(), showTrouble);
    slide.listen((change) => {
      if (!slide.showsMemory) this.setPlaying(false);
      if (change === "run" || change === "time") this.job.supersede(() => slide.machine.inspector.reset());
      else if (slide.showsMemory) this.job.want();
    });
    slide.on(button("step-back"), "click", () => this.step({ kind: "back" }));
    slide.on(button("step-on"), "click", () => this.step({ kind: "on" }));
    slide.on(button("step-play"), "click", () => this.togglePlaying());
    slide.on(button("whole"), "click", () => this.showWhole());
    slide.on(input("step"), "input", () => this.step({ kind: "go", stop: input("step").valueAsNumber }));
    slide.on(input("select"), "change", () => this.set({ select: input("select").value.trim() || "off" }));
    slide.on(menu("launch"), "change", () => this.step({ kind: "launch", launch: menu("launch").selectedIndex }));
    menu("launch").replaceChildren();
    this.setPlaying(false);
  }

  tap(at: Pair): void {
    this.act({ kind: "click", at });
  }

  hover(at: Pair | null): void {
    this.hovered = at;
    this.job.want();
  }

  move(move: Move | { kind: "fit" }): void {
    if (move.kind === "fit") return this.set({ zoom: "off" });
    // Moves come faster than drawings, so those of one kind that are waiting add up.
    const earlier = this.actions.find(({ kind }) => kind === move.kind);
    if (move.kind === "drag" && earlier?.kind === "drag")
      earlier.by = [earlier.by[0] + move.by[0], earlier.by[1] + move.by[1]];
    else if (move.kind === "zoom" && earlier?.kind === "zoom") earlier.factor *= move.factor;
    else this.act(move);
  }

  /** Returns whether the key did something. */
  press({ key }: KeyboardEvent): boolean {
    if (key === "ArrowDown" || key === "]") this.step({ kind: "on" });
    else if (key === "ArrowUp" || key === "[") this.step({ kind: "back" });
    else if (key === " ") this.togglePlaying();
    else if (key === "End") this.showWhole();
    else if (key === "Backspace" || key === "Escape") this.step({ kind: "launch", launch: this.shown?.launch ?? 0 });
    else return false;
    return true;
  }

  advance(seconds: number): void {
    if (this.waited === null || this.shown === null || this.job.busy) return;
    const { stops, position } = this.shown;
    if (position === stops - 1) return this.setPlaying(false);
    // A long tour is played faster, to end within about a minute.
    this.waited += seconds * Math.max(stops / 50, 1);
    if (this.waited < secondsAStop) return;
    this.act({ kind: "go", stop: (position ?? 0) + Math.floor(this.waited / secondsAStop) });
    this.waited = 0;
  }

  private showWhole(): void {
    if (this.shown?.ofSteps === false) this.step({ kind: "launch", launch: this.shown.launch });
    else this.set({ step: "off" });
  }

  private setPlaying(playing: boolean): void {
    this.waited = playing ? 0 : null;
    button("step-play").dataset.action = playing ? "Pause" : "Play";
  }

  private togglePlaying(): void {
    this.setPlaying(this.waited === null);
    if (this.waited === null || this.shown === null) return;
    if ((this.shown.position ?? this.shown.stops) >= this.shown.stops - 1) this.act({ kind: "go", stop: 0 });
  }

  private act(action: MemoryAction): void {
    this.actions.push(action);
    this.job.want();
  }

  private step(action: MemoryAction): void {
    this.setPlaying(false);
    if (action.kind === "go") this.actions = this.actions.filter(({ kind }) => kind !== "go");
    this.act(action);
  }

  private set(options: Record<string, string>): void {
    this.setPlaying(false);
    Object.assign(this.slide.state.view, options);
    this.job.want();
  }

  private async draw(): Promise<void> {
    const { machine, packed, state, signal } = this.slide;
    if (signal.aborted || !this.slide.showsMemory || this.slide.stopped) return;
    const size = stageSize();
    const asked = { ...state.view };
    // On a phone the arrays need the room, and the source is further down the page.
    const view = size[0] < 700 * density() ? { ...asked, "show-source": "false" } : asked;
    const request = {
      state: { ...state, view },
      size,
      em: 13 * density(),
      theme: theme(),
      actions: this.actions.splice(0),
      hover: this.hovered,
    };
    const { reply, bytes } = await machine.inspector.call(packed, "memory", request);
    if (signal.aborted) return;
    // What the reader has set meanwhile is newer.
    for (const key of ["select", "step", "line", "zoom"])
      if (state.view[key] === asked[key]) state.view[key] = reply.view[key] ?? "off";
    if (reply.shapes !== null) {
      resize(this.sheet, size);
      pen(this.sheet).clearRect(0, 0, ...size);
      paintShapes(pen(this.sheet), reply.shapes, bytes);
    }
    this.shown = reply;
    if (this.slide.showsMemory) this.show(reply, size);
  }

  private show(memory: Memory, size: Pair): void {
    const marks = part("marks", HTMLCanvasElement);
    resize(marks, size);
    pen(marks).clearRect(0, 0, ...size);
    pen(marks).drawImage(this.sheet, 0, 0);
    if (memory.pointed !== null) ring(pen(marks), memory.pointed.area, density());
    say("readout", memory.pointed?.words ?? "");
    say("caption", `${memory.headline}. ${memory.detail}`);
    say("replay-note", this.slide.replayNote);
    showTrouble(memory.trouble);
    showOutput(memory);
    markLines(Object.fromEntries(memory.lines.map((line) => [line, ""])));

    input("step").max = String(memory.stops - 1);
    if (this.actions.length === 0) input("step").valueAsNumber = memory.position ?? memory.stops - 1;
    say(
      "step-name",
      memory.position === null ? "Whole launch" : `${memory.ofSteps ? "Step" : "Block"} ${memory.position}`,
    );
    button("whole").hidden = memory.position === null;
    fill(input("select"), memory.view.select === "off" ? "" : memory.view.select);
    box("launch").hidden = memory.launches.length < 2;
    if (menu("launch").length !== memory.launches.length || menu("launch").selectedIndex !== memory.launch)
      menu("launch").replaceChildren(
        ...memory.launches.map(
          (kernel, launch) => new Option(`${launch + 1}. ${kernel}`, "", false, launch === memory.launch),
        ),
      );
  }
}
