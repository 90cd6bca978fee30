// The script that Emscripten writes beside the module. tools/web gives it this name.
declare module "emscripten" {
  export interface Instance {
    HEAPU8: Uint8Array<ArrayBuffer>;
    GL: {
      createContext(canvas: HTMLCanvasElement, attributes: WebGLContextAttributes & Record<string, unknown>): number;
      makeContextCurrent(handle: number): void;
    };
    _wf_request(bytes: number): number;
    _wf_call(textBytes: number): number;
    _wf_reply_bytes(): number;
    _wf_reply_size(): number;
  }

  export default function start(options: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Instance>;
}
