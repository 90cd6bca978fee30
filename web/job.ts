import { messageOf } from "./messages";
import { Stopped } from "./worker";

/** A run that has taken this many seconds is given up once the reader has changed something. */
const patience = 1.5;

/** Work of which only the latest matters. While it runs, any number of wishes become one more run. */
export class Job {
  private wanted = false;
  private since: number | null = null;
  private timer: number | undefined;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly failed: (message: string) => void,
  ) {}

  get busy(): boolean {
    return this.since !== null;
  }

  /** How long the present run has taken. */
  get seconds(): number {
    return this.since === null ? 0 : (performance.now() - this.since) / 1000;
  }

  want(): void {
    this.wanted = true;
    if (!this.busy) void this.run();
  }

  /** The same where the run under way is out of date. If that turns out slow, `cancel` must end it. */
  supersede(cancel: () => void): void {
    if (this.busy) this.timer ??= setTimeout(cancel, 1000 * Math.max(patience - this.seconds, 0));
    this.want();
  }

  /** Drops the run that is wished for, but not the one under way. */
  forget(): void {
    this.wanted = false;
  }

  private async run(): Promise<void> {
    while (this.wanted) {
      this.wanted = false;
      this.since = performance.now();
      try {
        await this.work();
      } catch (error) {
        if (!(error instanceof Stopped)) this.failed(messageOf(error));
      }
      clearTimeout(this.timer);
      this.timer = undefined;
    }
    this.since = null;
  }
}
