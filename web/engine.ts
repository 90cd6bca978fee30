import start, { type Instance } from "emscripten";
import type { Answer, Bytes, Call, Calls } from "./protocol";

/** What the module said that it cannot do. It is still usable, which it is not after any other error. */
export class Refusal extends Error {}

/** One instance of the module, on this thread. */
export class Engine {
  private constructor(private readonly instance: Instance) {}

  static start(module: WebAssembly.Module): Promise<Engine> {
    return new Promise((resolve, reject) => {
      start({
        instantiateWasm: (imports, done) => {
          WebAssembly.instantiate(module, imports).then(done, reject);
        },
      }).then((instance) => resolve(new Engine(instance)), reject);
    });
  }

  call<Name extends Call>(call: Name, request: Calls[Name][0], bytes: Bytes = new Uint8Array()): Answer<Name> {
    const text = new TextEncoder().encode(JSON.stringify({ ...request, call }));
    const place = this.instance._wf_request(text.length + bytes.length);
    this.instance.HEAPU8.set(text, place);
    this.instance.HEAPU8.set(bytes, place + text.length);
    const at = this.instance._wf_call(text.length);
    // Only now, since a call may grow the memory.
    const heap = this.instance.HEAPU8;
    const outcome: { reply: Calls[Name][1]; error?: string } = JSON.parse(
      new TextDecoder().decode(heap.subarray(at, heap.indexOf(0, at))),
    );
    if (outcome.error !== undefined) throw new Refusal(outcome.error);
    const first = this.instance._wf_reply_bytes();
    return { reply: outcome.reply, bytes: heap.slice(first, first + this.instance._wf_reply_size()) };
  }

  /** Makes the views draw there. Returns the renderer's name, or null if the browser has no WebGL 2. */
  drawOn(canvas: HTMLCanvasElement): string | null {
    const attributes: WebGLContextAttributes = { alpha: false, antialias: false, depth: false };
    const gl = canvas.getContext("webgl2", attributes);
    if (gl === null) return null;
    const { GL } = this.instance;
    GL.makeContextCurrent(
      GL.createContext(canvas, { ...attributes, majorVersion: 2, enableExtensionsByDefault: true }),
    );
    const names = gl.getExtension("WEBGL_debug_renderer_info");
    return String(gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  }
}
