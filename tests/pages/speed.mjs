// Measures how many frames a second `ripple` paints in Chromium, beside the native simulator. It judges nothing.
//
//   tools/in_browser build/warpfield tests/pages/speed.mjs

import { spawnSync } from "node:child_process";

import { launch, open, render, sizeStage } from "./pages.mjs";

const scene = ["ripple", "--size", "960x540"];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function nativeSeconds(frames) {
  const start = performance.now();
  const film = ["--backend", "sim", "--fps", "100", "--duration", String(frames / 100), "-q", "-o", "-"];
  spawnSync(process.env.WARPFIELD, ["render", ...scene, ...film], { stdio: "ignore" });
  return (performance.now() - start) / 1000;
}

// The difference leaves out the compile.
const native = median([0, 1, 2].map(() => 1000 / (nativeSeconds(1001) - nativeSeconds(1))));
console.log(`The native simulator, writing Y4M: ${native.toFixed(0)} frames a second`);

const browser = await launch();
for (const [name, ...options] of [
  ["2D"],
  ["2D with the blocks' overlay", "--overlay", "blocks"],
  ["3D", "--view", "3d"],
]) {
  const page = await open(browser, render("ripple.html", ...scene, ...options));
  await sizeStage(page, 960, 540);
  await page.keyboard.press("Space");
  const shown = () => page.evaluate(() => [Number(document.getElementById("stage").dataset.frames), performance.now()]);
  const rates = [];
  await page.waitForTimeout(2000);
  for (let round = 0; round < 3; ++round) {
    const [frames, time] = await shown();
    await page.waitForTimeout(2000);
    const [later, now] = await shown();
    rates.push(((later - frames) * 1000) / (now - time));
  }
  const workers = await page.getAttribute("#stage", "data-workers");
  const rate = median(rates);
  console.log(
    `Chromium ${browser.version()}, ${name}, ${workers} workers: ${rate.toFixed(1)} frames a second, 1/${(native / rate).toFixed(0)} of native`,
  );
  await page.context().close();
}
await browser.close();
