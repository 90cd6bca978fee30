// What the tests of exported pages share. tools/in_browser starts them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright");

export const folder = mkdtempSync(join(tmpdir(), "pages é "));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export const read = (name) => readFileSync(join(folder, name));

export const warpfield = (...words) => spawnSync(process.env.WARPFIELD, words, { cwd: folder, encoding: "utf8" });

export function render(output, ...words) {
  const { status, stderr } = warpfield("render", ...words, "-o", output);
  assert.equal(status, 0, stderr);
  return output;
}

export const launch = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });

/** Waits until the page has nothing left to work out or to draw. */
export async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForSelector('#stage[aria-busy="false"]', { timeout: 60_000 });
}

/** From disk, with no network. Unless told otherwise, it asks for no motion, so that a scene opens paused. */
export async function open(browser, name, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1100, height: 700 },
    reducedMotion: "reduce",
    colorScheme: "dark",
    offline: true,
    ...options,
  });
  const page = await context.newPage();
  page.complaints = [];
  page.on("pageerror", (error) => page.complaints.push(String(error)));
  page.on(
    "console",
    (message) =>
      /error|GL_INVALID|WebGL: /i.test(`${message.type()} ${message.text()}`) && page.complaints.push(message.text()),
  );
  await page.goto(pathToFileURL(join(folder, name)).href);
  return page;
}

/** Runs a test on a page that has settled, and fails if the browser complained. */
export async function using(browser, name, options, body) {
  const page = await open(browser, name, options);
  try {
    await settled(page);
    await body(page);
    assert.deepEqual(page.complaints, []);
  } finally {
    await page.context().close();
  }
}

export async function enter(page, selector, text) {
  await page.fill(selector, text);
  await page.press(selector, "Enter");
  await page.locator(selector).blur();
  await settled(page);
}

/** The PNG that the page's own button saves. */
export async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return readFileSync(await download.path());
}

/** The largest and the mean difference between two PNGs, in levels. The first is cut to the second, about its middle. */
export function difference(page, first, second) {
  return page.evaluate(
    async (files) => {
      const images = await Promise.all(
        files.map((file) =>
          createImageBitmap(new Blob([Uint8Array.fromBase64(file)]), { colorSpaceConversion: "none" }),
        ),
      );
      const { width, height } = images[1];
      const [a, b] = images.map((image) => {
        const context = new OffscreenCanvas(width, height).getContext("2d");
        context.drawImage(image, -Math.floor((image.width - width) / 2), -Math.floor((image.height - height) / 2));
        return context.getImageData(0, 0, width, height).data;
      });
      const gaps = a.map((level, at) => Math.abs(level - b[at]));
      return {
        most: gaps.reduce((most, gap) => Math.max(most, gap)),
        mean: gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length,
      };
    },
    [first, second].map((png) => png.toString("base64")),
  );
}

/** Makes the stage that size, whatever else the page shows. */
export async function sizeStage(page, width, height) {
  await page.addStyleTag({
    content: `#stage { position: fixed !important; z-index: 1; left: 0; top: 60px; width: ${width}px; height: ${height}px !important; outline: 0; } #readout { visibility: hidden; }`,
  });
  await settled(page);
}

export const screen = (page) => page.locator("#stage").screenshot();
