import type { Clock } from "./clock";
import { box } from "./dom";
import { Job } from "./job";
import { showOutput, showTrouble } from "./messages";
import type { Change, Slide } from "./slide";
import type { Remote } from "./worker";

/** Has the workers paint the slide's frames, and hands their patches to the viewer. */
export class Painting {
  readonly job: Job;
  /** The time that a scene with state has got to, while it catches up. */
  reached: number | null = null;
  private painters: Remote[];
  private sought = false;
  private started = false;

  constructor(
    private readonly slide: Slide,
    private readonly clock: Clock,
    private readonly painted: () => void,
  ) {
    this.painters = slide.machine.painters.slice(0, slide.about.independent ? undefined : 1);
    this.job = new Job(
      () => this.paint(),
      (message) => {
        showTrouble(message);
        this.halt();
      },
    );
    slide.listen((change) => this.follow(change));
  }

  /** Whether the clock must wait for the kernels. */
  get behind(): boolean {
    if (!this.started && !this.slide.showsMemory) return true;
    return this.slide.about.stateful && (this.reached !== null || this.job.seconds > 0.1);
  }

  stop(): void {
    this.halt();
    this.resetPainters();
  }

  private resetPainters(): void {
    for (const painter of this.painters) painter.reset();
  }

  private halt(): void {
    this.clock.playing = false;
    if (this.reached !== null) this.slide.state.time = this.reached;
    this.reached = null;
    this.job.forget();
    this.slide.changed("view");
  }

  private follow(change: Change): void {
    if (change === "view") return;
    this.sought ||= change === "time";
    if (change === "run" || change === "time") this.job.supersede(() => this.resetPainters());
    else this.job.want();
  }

  private async paint(): Promise<void> {
    const { machine, packed, state, signal } = this.slide;
    if (signal.aborted || this.slide.showsMemory || this.slide.stopped) return;
    // A shuffle orders all the blocks, so one worker must run them.
    const shuffled = (state.shuffle || this.slide.about.shuffle) !== "off";
    const painters = shuffled ? this.painters.slice(0, 1) : this.painters;
    const answers = await Promise.all(
      painters.map((painter, part) => painter.call(packed, "paint", { state, part, parts: painters.length })),
    );
    if (signal.aborted) return;

    const agree = answers.map(
      ({ bytes }, part) => machine.engine.call("takePatch", { first: part === 0 }, bytes).reply.agrees,
    );
    // Where blocks of two workers store different pixels in one place, their order matters after all. And a worker
    // counts only its own faults.
    if (painters.length > 1 && (agree.includes(false) || answers.some(({ reply }) => reply.faults.length > 0))) {
      this.painters = this.painters.slice(0, 1);
      this.painters[0]?.reset();
      return this.job.want();
    }
    const replies = answers.map(({ reply }) => reply);
    showOutput({
      printed: replies.map(({ printed }) => printed).join(""),
      faults: replies.flatMap(({ faults }) => faults),
    });
    this.reached = replies[0]?.reached ?? null;
    if (this.reached === null) this.sought = false;
    else if (this.clock.playing && !this.sought) state.time = this.reached + 1.5 / 60;
    if (replies.some(({ ended }) => !ended)) this.halt();
    else if (this.reached !== null) this.job.want();
    box("stage").dataset.workers = String(painters.length);
    this.started = true;
    this.painted();
  }
}
