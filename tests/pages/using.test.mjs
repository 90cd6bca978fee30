// A page as its reader uses it: by mouse, by touch and by keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  difference,
  enter,
  launch,
  open,
  read,
  render,
  saved,
  screen,
  settled,
  sizeStage,
  using,
  write,
} from "./pages.mjs";

const browser = await launch();
after(() => browser.close());

render("kernel.html", "ripple_kernel", "--size", "320x180");
render("product.html", "tiled_product");
const phone = { viewport: { width: 375, height: 667 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const until = (page, selector, text) => page.locator(selector).filter({ hasText: text }).waitFor({ state: "attached" });

test("a click on a pixel tells its thread and its index arithmetic, and the arrows move on", async () => {
  await using(browser, "kernel.html", {}, async (page) => {
    await sizeStage(page, 320, 180);
    await page.click("#stage", { position: { x: 53.5, y: 20.5 } });
    await until(page, "#thread-title", "Pixel (53, 20)");
    assert.match(
      await page.innerText("#thread-facts"),
      /\(3, 1\) of 20x12\s+Thread\s+\(5, 4\) of 16x16\s+Warp\s+2, lane 5/,
    );
    assert.match(await page.innerText("#thread-index"), /= 3 \* 16 \+ 5 = 53/);
    assert.equal(await page.locator('#source [data-note="x = 53"]').count(), 1);
    await page.keyboard.press("Shift+ArrowRight");
    await until(page, "#thread-facts", "(4, 1) of 20x12");
    await page.keyboard.press("2");
    await settled(page);
    await page.keyboard.press("Escape");
    await page.click("#stage");
    await until(page, "#thread-title", /Pixel \(1\d\d, \d+\)/);
  });
});

test("the overlays are those of render, for the block that was chosen", async () => {
  await using(browser, "kernel.html", {}, async (page) => {
    await page.selectOption("#block", "4x4");
    await sizeStage(page, 320, 180);
    for (const overlay of ["blocks", "warps"]) {
      await page.selectOption("#overlay", overlay);
      await settled(page);
      const expected = read(
        render("o.png", "ripple_kernel", "--size", "320x180", "--block", "4x4", "--overlay", overlay, "--no-legend"),
      );
      const { mean } = await difference(page, await screen(page), expected);
      assert.ok(mean < 1, `${overlay} differs by ${mean} levels on average`);
    }
    assert.match(await page.innerText("#overlay-legend"), /1 warp a block/);
  });
});

test("it plays by itself, and Space pauses it", async () => {
  const page = await open(browser, "kernel.html", { reducedMotion: "no-preference" });
  await page.waitForFunction(() => Number(document.getElementById("stage").dataset.frames) > 5);
  await page.keyboard.press("Space");
  await settled(page);
  const time = await page.inputValue("#time");
  assert.ok(Number(time) > 0);
  await settled(page);
  assert.equal(await page.inputValue("#time"), time);
  await page.context().close();
});

test("a point is dragged, and the pointer reaches the kernel", async () => {
  const point = ["--formula", "p = (0, 0); cos(9 dist(p))", "--size", "200x100"];
  await using(browser, render("point.html", ...point), {}, async (page) => {
    await sizeStage(page, 200, 100);
    await page.dragAndDrop("#points button", "#stage", { targetPosition: { x: 150, y: 25 } });
    await settled(page);
    assert.equal(
      (await difference(page, await saved(page), read(render("p.png", ...point, "--set", "p=1,0.5")))).most,
      0,
    );
  });
  write(
    "follow.cu",
    `__global__ void k(uchar4* out, int width, int height, float2 mouse) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = make_uchar4(x < mouse.x ? 255 : 0, y < mouse.y ? 255 : 0, 0, 255);
}`,
  );
  const follow = ["follow.cu", "--size", "200x100"];
  await using(browser, render("follow.html", ...follow), {}, async (page) => {
    await sizeStage(page, 200, 100);
    await page.hover("#stage", { position: { x: 30, y: 70 } });
    await settled(page);
    assert.equal(
      (await difference(page, await screen(page), read(render("p.png", ...follow, "--mouse", "30,70")))).most,
      0,
    );
  });
});

test("the memory view selects, steps and looks as render draws it", async () => {
  await using(browser, "product.html", { viewport: { width: 1700, height: 900 } }, async (page) => {
    await sizeStage(page, 1280, 720);
    await enter(page, "#select", "c[2][6]");
    assert.match(
      await page.textContent("#caption"),
      /c\[2\]\[6\] = \d+ is written by thread \(2, 2\) of block \(1, 0\)/,
    );
    for (let step = 0; step <= 3; ++step) await page.keyboard.press("ArrowDown");
    await until(page, "#caption", "barrier 3 of 6");
    await settled(page);
    const { mean } = await difference(
      page,
      await screen(page),
      read(render("m.png", "tiled_product", "--select", "c[2][6]", "--step", "3")),
    );
    assert.ok(mean < 3, `It differs by ${mean} levels on average`);

    await page.keyboard.press("End");
    await page.hover("#stage", { position: { x: 300, y: 520 } });
    await until(page, "#readout", /^a\[\d\]\[\d+\] = /);
    const cell = await page.textContent("#readout");
    await page.mouse.down();
    await page.mouse.up();
    await until(page, "#caption", `${cell} is read by 2 threads`);
    await enter(page, "#select", "q[1]");
    assert.match(await page.textContent("#trouble"), /q/);
  });
});

test("it fits a phone, takes taps and pinches, and follows the light setting", async () => {
  await using(
    browser,
    render("both.html", "ripple_kernel", "tiled_product"),
    { ...phone, colorScheme: "light" },
    async (page) => {
      const fits = async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      await fits();
      const before = await screen(page);
      const touch = await page.context().newCDPSession(page);
      const fingers = (type, ...xs) =>
        touch.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 230, id })) });
      await fingers("touchStart", 160, 215);
      await fingers("touchMove", 100, 275);
      await fingers("touchEnd");
      await settled(page);
      assert.ok((await difference(page, await screen(page), before)).mean > 5, "A pinch zooms");
      await page.tap("#stage");
      await until(page, "#thread-facts", "Warp");

      await page.tap("#next");
      await settled(page);
      await page.tap("#step-on");
      await until(page, "#caption", "has not begun");
      await fits();
      assert.equal(await background(), "rgb(255, 255, 255)");
      await page.emulateMedia({ colorScheme: "dark" });
      assert.equal(await background(), "rgb(21, 24, 32)");
    },
  );
});

test("it works in a sandboxed iframe", async () => {
  write("course.html", '<iframe src="product.html" sandbox="allow-scripts" width="900" height="600"></iframe>');
  const page = await open(browser, "course.html");
  const frame = page.frameLocator("iframe");
  await until(frame, "#caption", "is written by");
  await frame.locator("#step-on").click();
  await until(frame, "#caption", "has not begun");
  assert.deepEqual(page.complaints, []);
  await page.context().close();
});

test("an endless kernel leaves the page alive, and a change or Stop ends it", async () => {
  write(
    "spin.cu",
    `__constant__ int stride = 1;  // @range 0..2
__device__ float field(float x, float y, float t) {
    float v = x;
    for (int i = 0; i < 4; i += stride) v = sinf(v + y);
    return v;
}`,
  );
  await using(browser, render("spin.html", "spin.cu", "--size", "64x36"), {}, async (page) => {
    const first = await saved(page);
    const set = async (value) => {
      await page.fill('[aria-label="stride, as a number"]', value);
      await page.keyboard.press("Enter");
    };
    await set("0");
    await until(page, "#progress-words", "The kernel has run for 1 s");
    await page.click("#stop");
    await until(page, "#trouble", "Stopped");
    await page.click("#view-2d");
    await until(page, "#progress-words", "The kernel has run for 2 s");
    await set("1");
    await settled(page);
    assert.equal((await difference(page, await saved(page), first)).most, 0);

    // Undone at once, before the frame counts as slow.
    await set("0");
    await set("1");
    await page.waitForSelector('#stage[aria-busy="false"]', { timeout: 15_000 });

    await page.click("#view-memory");
    await settled(page);
    await set("0");
    await page.click("#stop");
    await page.hover("#stage");
    await settled(page);
    assert.match(await page.textContent("#trouble"), /Stopped/);
  });
});

test("bad accesses are counted over the whole launch, and a small frame keeps its controls in sight", async () => {
  write(
    "past.cu",
    `// @buffer in[4]
__global__ void k(uchar4* out, const unsigned char* in, int width, int height, float t) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = make_uchar4(in[100 + x], t, 0, 255);
}`,
  );
  await using(
    browser,
    render("past.html", "past.cu", "--size", "128x128"),
    { viewport: { width: 700, height: 450 } },
    async (page) => {
      assert.match(await page.textContent("#fault"), /16384 times/);
      for (const part of ["#play", "#block"]) assert.ok((await page.locator(part).boundingBox()).y < 420, part);
    },
  );
});

test("with no WebGL it shows the picture, and says what is missing", async () => {
  const page = await open(browser, "kernel.html");
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
    };
  });
  await page.reload();
  await sizeStage(page, 320, 180);
  assert.ok((await page.isVisible("#no-gl")) && (await page.isDisabled("#view-3d")));
  assert.ok(
    (await difference(page, await screen(page), read(render("k.png", "ripple_kernel", "--size", "320x180")))).most <= 1,
  );
  await page.context().close();
});
