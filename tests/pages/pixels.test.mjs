// A page's pixels against those of `render --backend sim`.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";

import { difference, enter, launch, read, render, saved, screen, settled, sizeStage, using, write } from "./pages.mjs";

const browser = await launch();
after(() => browser.close());

const native = (...words) => read(render("native.png", ...words, "--backend", "sim"));

async function expectSame(page, picture, expected, what) {
  const { most } = await difference(page, picture, expected);
  assert.ok(most <= 1, `${what} differs by ${most} levels`);
}

test("every scene of the gallery", async () => {
  const names = readdirSync("kernels/gallery")
    .map((file) => file.replace(".cu", ""))
    .filter((name) => name !== "hello");
  const options = ["--size", "160x96", "--time", "0.7", "--view", "2d"];
  await using(browser, render("gallery.html", ...names, ...options), {}, async (page) => {
    for (const name of names) {
      assert.equal(await page.textContent("#file"), `${name}.cu`);
      assert.equal(await page.isVisible("#trouble"), false, name);
      await expectSame(page, await saved(page), native(name, ...options), name);
      await page.keyboard.press("PageDown");
      await settled(page);
    }
  });
});

test("every bit of arithmetic in each rounding, which WebAssembly has no instructions for", async () => {
  const scene = resolve("tests/pages/roundings.cu");
  await using(browser, render("roundings.html", scene), {}, async (page) => {
    assert.equal((await difference(page, await saved(page), native(scene))).most, 0);
  });
});

test("on the screen, after a control, the time and the block have changed", async () => {
  await using(browser, render("ripple.html", "ripple", "--size", "320x180"), {}, async (page) => {
    await enter(page, '[aria-label="wavelength, as a number"]', "0.4");
    await page.selectOption("#block", "32x8");
    await enter(page, "#time", "1.25");
    await sizeStage(page, 320, 180);
    assert.match(await page.textContent("#grid"), /10x23 blocks of 32x8/);
    const options = ["ripple", "--size", "320x180", "--set", "wavelength=0.4", "--time", "1.25"];
    await expectSame(page, await screen(page), native(...options), "the canvas");
    const cores = await page.evaluate(() => navigator.hardwareConcurrency);
    assert.equal(await page.getAttribute("#stage", "data-workers"), String(Math.min(cores, 6)));

    await page.keyboard.press("2");
    await settled(page);
    const { mean } = await difference(page, await screen(page), native(...options, "--view", "3d"));
    assert.ok(mean < 4, `The 3D view differs by ${mean} levels on average`);
  });
});

test("through WebGL, as on a machine with a graphics card", async () => {
  const options = ["plasma", "--size", "320x180", "--contours", "--contour-step", "1e9"];
  await using(browser, render("plasma.html", ...options), {}, async (page) => {
    await sizeStage(page, 320, 180);
    assert.ok(await page.isVisible("#surface"));
    await expectSame(page, await screen(page), native(...options), "the canvas");
  });
});

test("a photo, a header and a scene that is scrubbed back", async () => {
  render("cat.png", "plasma", "--size", "90x50");
  write("shade.cuh", "__device__ unsigned char shade(uchar4 p) { return 255 - p.y; }");
  write(
    "negative.cu",
    `// @launch image=cat.png
#include "shade.cuh"
__global__ void negative(const uchar4* in, uchar4* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = make_uchar4(shade(in[y * width + x]), in[y * width + x].x, 0, 255);
}`,
  );
  await using(browser, render("two.html", "negative.cu", "life"), {}, async (page) => {
    assert.equal((await saved(page)).readUInt32BE(16), 90, "The picture has the photo's width");
    await expectSame(page, await saved(page), native("negative.cu"), "the photo");
    await page.click("#next");
    await settled(page);
    for (const time of ["0.5", "0.2"]) {
      await enter(page, "#time", time);
      await expectSame(page, await saved(page), native("life", "--time", time), `life at ${time}`);
    }
  });
});

test("blocks that overwrite each other end up on one worker", async () => {
  write(
    "race.cu",
    `// @launch block=16x16 grid=8x8 size=16x16
__global__ void k(uchar4* out) { out[threadIdx.y * 16 + threadIdx.x] = make_uchar4(blockIdx.x + blockIdx.y == 14 ? 0 : 255, 0, 9, 255); }`,
  );
  await using(browser, render("race.html", "race.cu"), {}, async (page) => {
    assert.equal(await page.getAttribute("#stage", "data-workers"), "1");
    write(
      "last.cu",
      "// @launch size=16x16\n__global__ void k(uchar4* out) { out[threadIdx.y * 16 + threadIdx.x] = make_uchar4(0, 0, 9, 255); }",
    );
    await expectSame(page, await saved(page), native("last.cu"), "the last block");
  });
});
