import { Stopped } from "./worker";

/** Work of which only the latest matters. While it runs, any number of wishes become one more run. */
export class Job {
  private wanted = false;
  private since: number | null = null;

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
        if (!(error instanceof Stopped)) this.failed(error instanceof Error ? error.message : String(error));
      }
    }
    this.since = null;
  }
}
