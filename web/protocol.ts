// What the WebAssembly module is asked, and what it answers. src/browser is the other side.

export type Pair = [number, number];
/** Left, top, width and height. */
export type Area = [number, number, number, number];
export type Theme = "dark" | "light";
/** The keys of `@view`, with their values as a scene spells them. */
export type View = { mode: string; overlay: string; flip: string; select: string } & Record<string, string>;

/** All that the reader has chosen. Every request carries it, so a worker can be replaced at any time. */
export interface State {
  values: Record<string, number[]>;
  block: string;
  shuffle: string;
  view: View;
  time: number;
  pointer: Pair | null;
}

export interface Control {
  name: string;
  kind: "switch" | "colour" | "point" | "real" | "whole";
  low: number;
  high: number;
  logarithmic: boolean;
  help: string;
}

export interface Description {
  title: string;
  file: string;
  description: string;
  formula: string;
  /** Each line's runs of text, with their class. */
  source: [number, string][][];
  controls: Control[];
  guesses: string[];
  arrays: string[];
  shown: string | null;
  colormaps: string[];
  view: View;
  shuffle: string;
  time: number;
  period: number;
  paused: boolean;
  moves: boolean;
  stateful: boolean;
  usesPointer: boolean;
  recorded: boolean;
  adjustable: boolean;
  independent: boolean;
}

export interface Launch {
  values: Record<string, number[]>;
  block: string;
  launch: string;
}

export interface Output {
  printed: string;
  faults: string[];
}

export interface Painted extends Output {
  /** How far a scene with state got, if that is not yet the time that was asked for. */
  reached: number | null;
  ended: boolean;
}

export interface Legend {
  title: string;
  stops: string[];
  low: string;
  high: string;
  swatches: [colour: string, meaning: string][];
}

export interface Placement {
  zoom: number;
  left: number;
  top: number;
}

export interface Drawn {
  placement: Placement;
  size: Pair;
  colours: Legend | null;
}

export interface Label {
  text: string;
  plate: Area;
  em: number;
  ink: string;
  ground: string;
}

export interface Thread {
  title: string;
  facts: [name: string, value: string][];
  index: { line: number; formula: string; numbers: string; result: string }[];
  /** By the number of each line that it ran. */
  values: Record<string, string>;
  truncated: boolean;
  warp: Pair[];
}

export type Shape =
  | [kind: "fill", area: Area, colour: string]
  | [kind: "words", pen: Pair, colour: string, text: string, em: number, face: number, align: number]
  | [kind: "line", from: Pair, to: Pair, colour: string, width: number]
  | [kind: "pixels", area: Area, size: Pair, offset: number]
  | [kind: "clip", area: Area];

export type Move = { kind: "drag"; at: Pair; by: Pair } | { kind: "zoom"; at: Pair; factor: number };

export type MemoryAction =
  | Move
  | { kind: "click"; at: Pair }
  | { kind: "on" | "back" }
  | { kind: "go"; stop: number }
  | { kind: "launch"; launch: number };

export interface Memory extends Output {
  view: View;
  headline: string;
  detail: string;
  trouble: string;
  ofSteps: boolean;
  stops: number;
  position: number | null;
  launches: string[];
  launch: number;
  lines: number[];
  pointed: { area: Area; words: string } | null;
  /** Null if they are the same as before. */
  shapes: Shape[] | null;
}

type Nothing = Record<string, never>;

/** The request and the reply of each call. */
export interface Calls {
  isSoftware: [{ renderer: string }, boolean];
  open: [Nothing, Nothing];
  slide: [Nothing, Description];
  frame: [{ state: State }, Launch];
  paint: [{ state: State; part: number; parts: number }, Painted];
  overlay: [{ state: State }, Legend];
  labels: [{ placement: Placement; size: Pair; flip: boolean; em: number }, Label[]];
  thread: [{ state: State; pixel: Pair }, Thread];
  memory: [{ state: State; size: Pair; em: number; theme: Theme; actions: MemoryAction[]; hover: Pair | null }, Memory];
  takePatch: [{ first: boolean }, { agrees: boolean }];
  takeOverlay: [Nothing, Nothing];
  draw: [{ state: State; size: Pair; theme: Theme; renderer: string | null }, Drawn];
  image: [{ state: State; theme: Theme }, Pair];
  move: [{ state: State; action: Move | { kind: "fit" } }, View];
  pick: [{ state: State; at: Pair }, { pixel: Pair; words: string } | null];
}

export type Call = keyof Calls;
export type Bytes = Uint8Array<ArrayBuffer>;

export interface Answer<Name extends Call> {
  reply: Calls[Name][1];
  bytes: Bytes;
}
