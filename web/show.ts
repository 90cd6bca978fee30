import { Clock } from "./clock";
import { box, button, darkSetting, part, pen, say, stageSize } from "./dom";
import { watchGestures } from "./gestures";
import { MemoryStage } from "./memory_stage";
import { messageOf, showLegend, showOutput, showTrouble } from "./messages";
import { Painting } from "./painting";
import { Panel } from "./panel";
import { PictureStage } from "./picture_stage";
import type { Slide } from "./slide";

/** Joins the page's parts for one slide, and runs them until it is closed. */
export class Show {
  private readonly clock: Clock;
  private readonly panel: Panel;
  private readonly picture: PictureStage;
  private readonly memory: MemoryStage;
  private readonly painting: Painting;
  private last = performance.now();

  constructor(readonly slide: Slide) {
    showOutput({ printed: "", faults: [] });
    for (const id of ["caption", "readout", "replay-note"]) say(id, "");
    for (const id of ["colour-legend", "overlay-legend"]) showLegend(id, null);
    box("surface").hidden = true;
    box("stop").hidden = false;
    pen(part("marks", HTMLCanvasElement)).clearRect(0, 0, ...stageSize());

    this.clock = new Clock(slide);
    this.panel = new Panel(slide, this.clock);
    this.picture = new PictureStage(slide);
    this.memory = new MemoryStage(slide);
    this.painting = new Painting(slide, this.clock, () => this.picture.takeFrame());

    const { signal } = slide;
    watchGestures(box("stage"), () => this.stage, signal);
    slide.on(button("fit"), "click", () => this.stage.move({ kind: "fit" }));
    slide.on(button("stop"), "click", () => this.stop());
    const resizes = new ResizeObserver(() => slide.changed("view"));
    resizes.observe(box("stage"));
    signal.addEventListener("abort", () => resizes.disconnect());
    darkSetting().addEventListener("change", () => slide.changed("view"), { signal });
    slide.changed("run");
    this.animate(this.last);
  }

  private get stage(): PictureStage | MemoryStage {
    return this.slide.showsMemory ? this.memory : this.picture;
  }

  /** Returns whether the key did something. */
  press(event: KeyboardEvent): boolean {
    const { key } = event;
    const mode = { 1: "2d", 2: "3d", 4: "memory" }[key];
    const [width, height] = stageSize();
    if ((this.slide.showsMemory || event.target === box("stage")) && this.stage.press(event)) return true;
    if (mode !== undefined) this.panel.chooseView(mode);
    else if (key === " ") this.clock.toggle();
    else if (key === "," || key === ".") this.clock.step(key === "." ? 1 : -1);
    else if (key === "0") this.stage.move({ kind: "fit" });
    else if (["+", "=", "-"].includes(key))
      this.stage.move({ kind: "zoom", at: [width / 2, height / 2], factor: key === "-" ? 1 / 1.5 : 1.5 });
    else if (key === "Escape") this.picture.thread.choose(null);
    else return false;
    return true;
  }

  private stop(): void {
    this.painting.stop();
    this.slide.stopped = true;
    for (const job of [this.memory.job, this.picture.overlay.job, this.picture.thread.job]) job.forget();
    this.slide.machine.inspector.reset();
    this.picture.thread.choose(null);
    showTrouble("Stopped. Change a control or the time to run it again.");
  }

  private animate(now: number): void {
    if (this.slide.signal.aborted) return;
    requestAnimationFrame((next) => this.animate(next));
    // A tab that was hidden goes on from where it was.
    const seconds = Math.max(0, Math.min((now - this.last) / 1000, 0.25));
    this.last = now;
    if (!this.painting.behind) this.clock.advance(seconds);
    this.memory.advance(seconds);
    try {
      if (this.picture.stale) this.picture.draw();
    } catch (error) {
      showTrouble(messageOf(error));
    }
    this.showProgress();
  }

  private showProgress(): void {
    const jobs = [this.painting.job, this.memory.job, this.picture.overlay.job, this.picture.thread.job];
    const longest = Math.max(...jobs.map(({ seconds }) => seconds));
    const { reached } = this.painting;
    const catchingUp = reached !== null && this.slide.state.time - reached > 0.5;
    const starting = [...this.slide.machine.painters, this.slide.machine.inspector].some((remote) => remote.starting);
    let words = "";
    if (catchingUp) words = `Running from the start: at ${reached.toFixed(1)} s`;
    else if (longest > 1)
      words = starting ? "Starting the simulator…" : `The kernel has run for ${Math.floor(longest)} s`;
    say("progress-words", words);
    box("progress").hidden = words === "";
    const busy = String(jobs.some((job) => job.busy) || this.picture.overlay.busy || this.picture.stale);
    if (box("stage").ariaBusy !== busy) box("stage").ariaBusy = busy;
  }
}
