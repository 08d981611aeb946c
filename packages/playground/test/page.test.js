// Drives the built page in Chromium: the one that CHROMIUM names, or else the one on PATH.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { context } from "esbuild";
import { load } from "hlslc";
import { chromium } from "playwright-core";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath ?? assert.fail("no chromium") });
const server = await context({});
const address = `http://127.0.0.1:${(await server.serve({ host: "127.0.0.1", port: 0, servedir: "dist" })).port}/`;
after(() => Promise.all([browser.close(), server.dispose()]));

async function open(url = address, viewport = { width: 1300, height: 760 }) {
  const page = await browser.newPage({ viewport });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(url);
  await page.getByRole("status").getByText(/bytes in|Does not/).waitFor();
  return page;
}

const type = (page, text) => page.getByRole("textbox", { name: "HLSL source" }).fill(text);

test("each example compiles for each target, and the download is the shader", async () => {
  const page = await open();
  for (const example of (await page.locator("#example option").allTextContents()).slice(1).reverse()) {
    await page.getByLabel("Example").selectOption(example);
    for (const [target, text] of [["dxil", "signature"], ["spirv", "SPIR-V"]]) {
      await page.getByLabel("Target").selectOption(target);
      await page.getByRole("status").getByText("bytes in").waitFor();
      await page.locator("#listing").getByText(text).first().waitFor();
    }
  }
  assert.match(await page.locator("#bindings").innerText(), /View\s+constant buffer\s+binding 0, set 0/);
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
  const { bytes } = (await load()).compile(readFileSync("../../examples/mandelbrot.hlsl", "utf8"), { flags: ["-Tcs_6_0", "-spirv"] });
  assert.deepEqual([file.suggestedFilename(), readFileSync(await file.path())], ["shader.spv", Buffer.from(bytes)]);
});

test("an error is marked in place, a link restores it, and source never becomes markup", async () => {
  const page = await open();
  await type(page, "/* é😀 */ static int count, twice = 2 * cuont;");
  assert.equal(await page.locator(".cm-lintRange-error").getByText("cuont").innerText(), "cuont");
  await type(page, "#error <img src=x onerror=alert(1)>");
  await page.locator("#problems").getByText("<img src=x").waitFor();
  await page.getByText("Copy link").click();
  const linked = await open(page.url());
  assert.match(await linked.locator("#problems").innerText(), /<img src=x/);
  assert.equal(await linked.locator("img[src=x]").count(), 0);
  assert.ok(await (await open(page.url().slice(0, -20))).getByRole("alert").isVisible());
});

test("a slow compile is dropped for the next edit", async () => {
  const page = await open();
  const levels = Array.from({ length: 40 }, (_, level) => `#define M${level + 1} M${level} M${level}`);
  await type(page, ["#define M0", ...levels, "M40"].join("\n"));
  await page.getByRole("status").getByText("Compiling").waitFor();
  await type(page, "#error next");
  await page.locator("#problems").getByText("next").waitFor();
});

test("it fits a narrow screen, and the keyboard reaches everything", async () => {
  const page = await open(address, { width: 360, height: 700 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const reached = [];
  for (let step = 0; step < 9; step++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel || document.activeElement.role));
  }
  // The browser also stops at a pane that scrolls.
  assert.deepEqual(reached.filter(Boolean), ["example", "target", "flags", "download", "share", "HLSL source", "Disassembly", "region"]);
});
