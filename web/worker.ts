import { Engine, Refusal } from "./engine";
import type { Answer, Bytes, Call, Calls } from "./protocol";

type Question = { module: WebAssembly.Module } | { call: Call; request: Calls[Call][0]; slide: Bytes | null };
type Response = Answer<Call> | { error: string; crashed: boolean };

/** The worker's side. It sends null once it has started, and then answers in the order in which it is asked. */
export function serve(): void {
  let engine: Promise<Engine>;
  const respond = (response: Response): void =>
    postMessage(response, { transfer: "bytes" in response ? [response.bytes.buffer] : [] });
  onmessage = async ({ data }: MessageEvent<Question>): Promise<void> => {
    if ("module" in data) {
      engine = Engine.start(data.module).finally(() => postMessage(null));
      return;
    }
    try {
      const ready = await engine;
      if (data.slide !== null) ready.call("open", {}, data.slide);
      respond(ready.call(data.call, data.request));
    } catch (error) {
      const crashed = !(error instanceof Refusal);
      respond({ error: crashed ? `The simulator failed in this browser: ${error}` : error.message, crashed });
    }
  };
}

/** The answer to every call that a stopped worker leaves open. */
export class Stopped extends Error {}

/** What a worker is started from. */
export interface Program {
  script: string;
  module: WebAssembly.Module;
}

/** A worker with an instance of its own. It starts at the first call, and again after `stop`. */
export class Remote {
  /** Its instance is not ready yet. */
  starting = false;
  private worker: Worker | null = null;
  private opened: Bytes | null = null;
  private waiting: ((response: Response | null) => void)[] = [];

  constructor(private readonly program: Program) {}

  get busy(): boolean {
    return this.waiting.length > 0;
  }

  call<Name extends Call>(slide: Bytes, call: Name, request: Calls[Name][0]): Promise<Answer<Name>> {
    const question: Question = { call, request, slide: slide === this.opened ? null : slide };
    this.opened = slide;
    this.started().postMessage(question);
    return new Promise((resolve, reject) => {
      this.waiting.push((response) => {
        if (response === null) reject(new Stopped());
        else if ("error" in response) reject(new Refusal(response.error));
        else resolve(response as Answer<Name>);
      });
    });
  }

  /** The next call starts the slide afresh. */
  reset(): void {
    if (this.busy) this.stop();
    this.opened = null;
  }

  /** Ends it at once, even in the middle of a kernel. */
  stop(): void {
    this.worker?.terminate();
    this.worker = this.opened = null;
    this.starting = false;
    for (const settle of this.waiting.splice(0)) settle(null);
  }

  private started(): Worker {
    if (this.worker !== null) return this.worker;
    const worker = new Worker(this.program.script);
    const settle = (response: Response): void => {
      if (worker !== this.worker) return;
      this.waiting.shift()?.(response);
      if ("crashed" in response && response.crashed) this.stop();
    };
    worker.onmessage = ({ data }: MessageEvent<Response | null>): void => {
      if (data !== null) settle(data);
      else if (worker === this.worker) this.starting = false;
    };
    this.starting = true;
    worker.onerror = (): void =>
      settle({ error: "This browser or site does not let the page start a worker.", crashed: true });
    worker.postMessage({ module: this.program.module } satisfies Question);
    this.worker = worker;
    return worker;
  }
}
