import type { Engine } from "./engine";
import type { Bytes, Description, State } from "./protocol";
import type { Remote } from "./worker";

/** What outlasts the slides. */
export interface Machine {
  engine: Engine;
  painters: [Remote, ...Remote[]];
  inspector: Remote;
  /** Null while there is no WebGL 2. */
  renderer: string | null;
  /** The CPU draws for it. */
  software: boolean;
}

/**
 * What has changed. `run` is whatever the kernels are given, apart from the time and the pointer. `view` needs only
 * another drawing. `clock` is the time as it plays, and `time` a time that the reader chose.
 */
export type Change = "run" | "view" | "clock" | "time" | "pointer";

/** One scene as the reader has set it. The page's parts change its state, and listen for each other's changes. */
export class Slide {
  readonly about: Description;
  readonly state: State;
  /** The reader has pressed Stop, and has not asked for another run since. */
  stopped = false;
  private readonly ending = new AbortController();
  private readonly listeners: ((change: Change) => void)[] = [];

  constructor(
    readonly machine: Machine,
    readonly packed: Bytes,
  ) {
    machine.engine.call("open", {}, packed);
    this.about = machine.engine.call("slide", {}).reply;
    this.state = {
      values: {},
      block: "",
      shuffle: "",
      view: { ...this.about.view },
      time: this.about.time,
      pointer: null,
    };
    if (this.about.shown === null) this.state.view.mode = "memory";
  }

  /** Aborted when another slide is shown. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  get showsMemory(): boolean {
    return this.state.view.mode === "memory";
  }

  /** What to say of values that come from running the scene again. */
  get replayNote(): string {
    const differs = this.about.stateful && (this.state.pointer !== null || Object.keys(this.state.values).length > 0);
    return differs
      ? "This is a new run from the start, with the pointer and the controls as they are now, so its values can differ from the picture's. "
      : "";
  }

  listen(listener: (change: Change) => void): void {
    this.listeners.push(listener);
  }

  changed(change: Change): void {
    this.stopped &&= change === "view" || change === "pointer";
    if (!this.signal.aborted) for (const listener of this.listeners) listener(change);
  }

  /** A listener that goes with the slide. */
  on<Name extends keyof HTMLElementEventMap>(
    element: HTMLElement,
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void {
    element.addEventListener(name, listener, { signal: this.signal });
  }

  close(): void {
    this.ending.abort();
    for (const remote of [...this.machine.painters, this.machine.inspector]) remote.reset();
  }
}
