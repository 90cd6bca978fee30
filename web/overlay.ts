import { density } from "./dom";
import { fontOf } from "./drawing";
import { Job } from "./job";
import { showLegend, showTrouble } from "./messages";
import type { Label, Pair, Placement } from "./protocol";
import type { Slide } from "./slide";

/** Keeps the blocks or the warps over the picture in step with the launch. */
export class Overlay {
  readonly job: Job;
  private readonly labelling: Job;
  private room: { placement: Placement; size: Pair } | null = null;
  private labels: Label[] = [];
  private present = false;

  constructor(
    private readonly slide: Slide,
    private readonly redraw: () => void,
  ) {
    this.job = new Job(() => this.observe(), showTrouble);
    this.labelling = new Job(() => this.label(), showTrouble);
    slide.listen((change) => {
      if (change !== "run" && change !== "time") return;
      this.job.supersede(() => slide.machine.inspector.reset());
    });
  }

  get busy(): boolean {
    return this.job.busy || this.labelling.busy;
  }

  /** Labels for another place are left out until the new ones have come. */
  drawLabels(context: CanvasRenderingContext2D, placement: Placement, size: Pair): void {
    if (!this.present) return;
    if (JSON.stringify(this.room) !== JSON.stringify({ placement, size })) {
      this.room = { placement, size };
      this.labels = [];
      this.labelling.want();
    }
    context.textAlign = "center";
    for (const { text, plate, em, ink, ground } of this.labels) {
      context.fillStyle = ground;
      context.fillRect(...plate);
      context.fillStyle = ink;
      context.font = fontOf(0, em);
      context.fillText(text, plate[0] + plate[2] / 2, plate[1] + plate[3] / 2 + 0.35 * em);
    }
  }

  private async observe(): Promise<void> {
    const { machine, packed, state, signal } = this.slide;
    if (signal.aborted) return;
    const wanted = state.view.overlay !== "none" && !this.slide.showsMemory && machine.renderer !== null;
    const answer = wanted ? await machine.inspector.call(packed, "overlay", { state }) : null;
    if (signal.aborted) return;
    machine.engine.call("takeOverlay", {}, answer?.bytes);
    showLegend("overlay-legend", answer?.reply ?? null);
    this.present = wanted;
    this.room = null;
    this.redraw();
  }

  private async label(): Promise<void> {
    const { machine, packed, state, signal } = this.slide;
    const room = this.room;
    if (room === null || signal.aborted) return;
    const { reply } = await machine.inspector.call(packed, "labels", {
      ...room,
      flip: state.view.flip === "true",
      em: 15 * density(),
    });
    if (room !== this.room) return;
    this.labels = reply;
    this.redraw();
  }
}
