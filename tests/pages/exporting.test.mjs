// What goes into a page, and what is refused.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";

import { folder, launch, read, render, settled, using, warpfield, write } from "./pages.mjs";

const browser = await launch();
after(() => browser.close());

const field = "__device__ float field(float x, float y, float t) { return x; }\n";

/** The page's text, and all that is packed in it. */
function contents(name) {
  const text = read(name).toString();
  const packed = [...text.matchAll(/"application\/gzip"[^>]*>\s*([^<]+)</g)].map(([, data]) =>
    gunzipSync(Buffer.from(data, "base64")),
  );
  assert.ok(packed.length >= 2);
  const listed = packed.flatMap((part) => [...part.toString().matchAll(/\b\d{1,3}\b/g)].map(Number));
  return [text, ...packed, Buffer.from(listed)].join();
}

test("the ripple's page is under 3 MB", () => {
  assert.ok(read(render("ripple.html", "ripple")).length < 3e6);
});

test("markup in a title, a comment, the source, a file's name and what is printed stays text", async () => {
  const markup = "</script><img src=x onerror=window.broken=1><!--";
  const path = write(
    "<b>ü.cu",
    `\ufeff// About ${markup} 波\r\n// @title Title ${markup}\r\n__constant__ int n = 1;  // ${markup}\r\n__global__ void k() {\r\n\tprintf("${markup}%d", n);\r\n}\r\n// @launch block=1 grid=1\r\n`,
  );
  await using(browser, render("markup.html", path), {}, async (page) => {
    assert.equal(await page.title(), `Title ${markup}`);
    assert.equal(await page.textContent("#title"), `Title ${markup}`);
    assert.equal(await page.textContent("#description"), `About ${markup} 波`);
    assert.equal(await page.textContent("#file"), "<b>ü.cu");
    assert.equal(await page.textContent("#source li:nth-child(5)"), `\tprintf("${markup}%d", n);`);
    assert.equal(await page.textContent("#printed"), `${markup}1`);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => window.broken), undefined);
  });
});

test("a folder steps in the order in which people count, and the page names no path", async () => {
  for (const number of [10, 2, 1])
    write(`lecture/${number}.cu`, `// @title Part ${number}\n// @view overlay=banks\n#include <cuda_fp16.h>\n${field}`);
  const { stderr } = warpfield("render", join(folder, "lecture"), "--size", "32x32", "-o", "lecture.html");
  assert.match(stderr, /no overlay of banks[\s\S]*Wrote lecture.html: 3 scenes/);
  const all = contents("lecture.html");
  for (const path of [folder, `${process.cwd()}/`, `${homedir()}/`]) assert.ok(!all.includes(path), path);
  await using(browser, "lecture.html", {}, async (page) => {
    for (const [index, number] of [1, 2, 10].entries()) {
      assert.equal(await page.textContent("#title"), `Part ${number}`);
      assert.equal(await page.textContent("#position"), `${index + 1} / 3`);
      await page.keyboard.press("ArrowRight");
      await settled(page);
    }
    await page.reload();
    await settled(page);
    assert.equal(await page.textContent("#title"), "Part 10");
  });
});

test("a launch of a whole program has its memory view", async () => {
  const path = write(
    "whole.cu",
    `#include <check.cuh>
__global__ void square(int* v) { check(v); v[threadIdx.x] = threadIdx.x * threadIdx.x; }
int main() { int* v; cudaMallocManaged(&v, 32); square<<<1, 8>>>(v); cudaDeviceSynchronize(); return v[7] - 49; }`,
  );
  const header = write("privé/check.cuh", "#include <cassert>\n__device__ void check(int* v) { assert(v); }");
  render("whole.html", path, "--run", "-I", dirname(header), "--select", "v[5]");
  for (const secret of [folder, `${homedir()}/`]) assert.ok(!contents("whole.html").includes(secret), secret);
  await using(browser, "whole.html", {}, async (page) => {
    assert.match(await page.textContent("#caption"), /v\[5\] = 25 is written by thread 5/);
    assert.match(await page.textContent("#source"), /__global__ void square/);
  });
});

test("what a page cannot run is refused with the reason, and nothing is written", () => {
  write("broken.cu", "__device__ float field(float x, float y, float t) { return z; }");
  write("trap.cu", "__global__ void k() { __trap(); }");
  write("huge.cu", "// @buffer c[100000000] output\n__global__ void k(float* c) { c[threadIdx.x] = 1; }");
  for (const [words, status, reason] of [
    [["ripple", "broken.cu"], 1, /broken.cu:1/],
    [["ripple", "life", "--set", "wavelenght=1"], 2, /wavelenght/],
    [["trap.cu"], 1, /trap/],
    [["huge.cu"], 1, /381 MB, and a web page may use 128 MB/],
    [["ripple", "--size", "8000x8000"], 1, /too large for a web page/],
    [["ripple", "--duration", "2"], 2, /film/],
    [["ripple", "--theme", "dark"], 2, /reader's light or dark/],
  ]) {
    const outcome = warpfield("render", ...words, "-o", "refused.html");
    assert.match(outcome.stderr, reason);
    assert.equal(outcome.status, status, outcome.stderr);
    assert.ok(!existsSync(join(folder, "refused.html")));
  }
  render("set.html", "life", "ripple", "--size", "32x32", "--set", "wavelength=1");
  assert.match(warpfield("render", "ripple", "life", "-o", "two.png").stderr, /Only a web page holds several/);
});
