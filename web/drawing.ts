import { make, pen } from "./dom";
import type { Area, Bytes, Pair, Shape } from "./protocol";

/** In the order of `Face`. */
const faces = ['400 $px "Page Sans", sans-serif', '500 $px "Page Sans", sans-serif', '400 $px "Page Mono", monospace'];

export const fontOf = (face: number, em: number): string => (faces[face] ?? "").replace("$", String(em));

/** A canvas draws with a stand-in until a font has been asked for. */
export const loadFonts = (): Promise<unknown> =>
  Promise.all(faces.map((_, face) => document.fonts.load(fontOf(face, 16))));

export function canvasOf(bytes: Bytes, [width, height]: Pair, offset = 0): HTMLCanvasElement {
  const canvas = make("canvas", { width, height });
  const pixels = new Uint8ClampedArray(bytes.buffer, bytes.byteOffset + offset, 4 * width * height);
  pen(canvas).putImageData(new ImageData(pixels, width, height), 0, 0);
  return canvas;
}

/** White within black, which shows on any colour. */
export function ring(context: CanvasRenderingContext2D, [left, top, width, height]: Area, line: number): void {
  context.lineWidth = line;
  for (const [colour, reach] of [
    ["#000", 1.5 * line],
    ["#fff", 0.5 * line],
  ] as const) {
    context.strokeStyle = colour;
    context.strokeRect(left - reach, top - reach, width + 2 * reach, height + 2 * reach);
  }
}

/** Paints a `Drawing`. `bytes` has the pixels of its images. */
export function paintShapes(context: CanvasRenderingContext2D, shapes: Shape[], bytes: Bytes): void {
  // The layout was made with the font's own widths, unrounded.
  context.textRendering = "geometricPrecision";
  context.fontKerning = "none";
  context.save();
  for (const shape of shapes) {
    if (shape[0] === "fill") {
      context.fillStyle = shape[2];
      context.fillRect(...shape[1]);
    } else if (shape[0] === "words") {
      const [, [x, y], colour, text, em, face, align] = shape;
      context.fillStyle = colour;
      context.font = fontOf(face, em);
      context.textAlign = align === 0 ? "left" : align === 1 ? "right" : "center";
      context.fillText(text, x, y);
    } else if (shape[0] === "line") {
      const [, from, to, colour, width] = shape;
      context.strokeStyle = colour;
      context.lineWidth = width;
      context.beginPath();
      context.moveTo(...from);
      context.lineTo(...to);
      context.stroke();
    } else if (shape[0] === "pixels") {
      context.imageSmoothingEnabled = false;
      context.drawImage(canvasOf(bytes, shape[2], shape[3]), ...shape[1]);
    } else {
      context.restore();
      context.save();
      context.beginPath();
      context.rect(...shape[1]);
      context.clip();
    }
  }
  context.restore();
}
