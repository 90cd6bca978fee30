import { box, button, make, say } from "./dom";
import { Job } from "./job";
import type { Pair, Thread } from "./protocol";
import type { Slide } from "./slide";
import { markLines } from "./source";

/** The thread behind the pixel that the reader chose. */
export class ChosenThread {
  readonly job: Job;
  pixel: Pair | null = null;
  /** The pixels of its warp. */
  warp: Pair[] = [];

  constructor(
    private readonly slide: Slide,
    private readonly redraw: () => void,
  ) {
    this.job = new Job(
      () => this.follow(),
      (message) => this.show(null, message),
    );
    slide.on(button("forget-thread"), "click", () => this.choose(null));
    slide.listen((change) => {
      if (slide.showsMemory && this.pixel !== null) this.choose(null);
      if (change === "run" || change === "time") this.job.supersede(() => slide.machine.inspector.reset());
    });
    this.choose(null);
  }

  choose(pixel: Pair | null): void {
    this.pixel = pixel;
    this.show(null, pixel === null ? "" : "Following its thread…");
    this.job.want();
  }

  private async follow(): Promise<void> {
    const { machine, packed, state, signal, about } = this.slide;
    const pixel = this.pixel;
    if (pixel === null || signal.aborted) return;
    const when = about.moves ? `At ${state.time.toFixed(2)} s. ${this.slide.replayNote}` : "";
    const { reply } = await machine.inspector.call(packed, "thread", { state, pixel });
    if (pixel !== this.pixel || signal.aborted) return;
    this.show(
      reply,
      `${when}The source shows each line's last values${reply.truncated ? " among the steps that are kept" : ""}.`,
    );
  }

  private show(thread: Thread | null, note: string): void {
    this.warp = thread?.warp ?? [];
    box("thread").hidden = this.pixel === null;
    say("thread-title", thread?.title ?? "Thread");
    say("thread-note", note);
    box("thread-facts").replaceChildren(
      ...(thread?.facts ?? []).flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]),
    );
    box("thread-index").replaceChildren(
      ...(thread?.index ?? []).map(({ formula, numbers, result }, step, all) => {
        // The last step is the store, whose result is a place and not the value of its numbers.
        const lead = step === all.length - 1 ? "→" : "=";
        return make(
          "li",
          {},
          formula,
          make("b", {}, [numbers && `= ${numbers}`, result && `${lead} ${result}`].join(" ").trim()),
        );
      }),
    );
    markLines(thread?.values ?? {});
    this.redraw();
  }
}
