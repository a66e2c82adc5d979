// Uses the page as a person would, on slab.toml. The arguments are the page's address and the scene's path.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { visit } from "../../../.ci/browser.mjs";

const [address, path] = process.argv.slice(2);
const medium = "<img src=x onerror=alert(1)>";

await visit(address, async (page) => {
  const text = (id) => page.locator(`#${id}`).innerText();
  const control = (id) => page.locator(`[id=${JSON.stringify(id)}]`);
  const shows = (id, wanted) => page.locator(`#${id}`, { hasText: wanted }).waitFor();
  const revision = () => page.evaluate(() => Number(document.body.dataset.revision));
  /** Does something, and waits for the finished picture that it leads to. */
  const after = async (action) => {
    const before = await revision();
    await action();
    await page.waitForFunction((old) => document.body.dataset.revision > old && document.body.dataset.stage === "done", before);
  };
  const type = (id, value) => after(async () => {
    await control(id).fill(value);
    await control(id).press("Enter");
  });
  const saveScene = async (number) => {
    await page.click("#save-scene");
    await shows("notice", `slab-${number}.toml`);
    return readFileSync(path.replace(".toml", `-${number}.toml`), "utf8");
  };
  const middle = () => page.evaluate(() => document.getElementById("preview").getContext("2d").getImageData(24, 16, 1, 1).data[1]);

  await page.waitForSelector("body[data-stage=done]");
  await after(() => control("path tracer/paths a pixel").selectOption("16"));

  // A pixel and the difference, against Beer's law and the white furnace.
  await page.locator("#layers").click({ position: { x: 100, y: 100 } });
  await page.locator("#radiance .traced", { hasText: /1\s*1\s*1/ }).waitFor();
  const previewed = Number(await page.locator("#radiance .preview td").first().innerText());
  for (const share of [previewed, 1 + parseFloat((await text("mean")).replace("−", "-")) / 100]) {
    assert.ok(share > Math.exp(-1) && share < 0.9, `the preview has ${share} of the light`);
  }
  assert.match(await text("ray"), /2\.5 – 3\.5 m[^]*optical depth 1\b[^]*environment/);

  // Names stay text.
  assert.ok((await text("ray")).includes(medium));
  assert.equal(await page.locator("img").count(), 1);

  // Edits.
  const bright = await middle();
  await type("picture/exposure#1", "-2");
  assert.ok((await middle()) < bright - 20);
  await type("media/slab/density#1", "2");
  await shows("ray", /optical depth 2\b/);
  await control("media/slab/density#1").fill("-1");
  await control("media/slab/density#1").press("Enter");
  await page.waitForSelector("#notice.failed");

  // The keyboard alone.
  await page.focus("#layers");
  await page.keyboard.press("4");
  await page.waitForSelector("#difference:not([hidden])");
  await page.keyboard.press("2");
  await page.keyboard.press("]");
  assert.equal(await page.getAttribute("#wipe", "aria-valuenow"), "52");
  let saved = 0;
  const home = await saveScene(++saved);
  assert.match(home, /density = 2/);
  for (const key of ["ArrowLeft", "Shift+ArrowUp", "+", "w"]) {
    await after(() => page.press("#layers", key));
    assert.notEqual(await saveScene(++saved), home, `${key} moved nothing`);
    await after(() => page.press("#layers", "Home"));
  }
  await after(async () => {
    await page.mouse.move(200, 300);
    await page.mouse.down();
    await page.mouse.move(260, 320);
    await page.mouse.up();
  });
  assert.notEqual(await saveScene(++saved), home, "a drag moved nothing");
  await after(() => page.click("#home"));
  assert.equal(await saveScene(++saved), home);

  await page.click("#save-picture");
  await shows("notice", "slab-1.png");
  assert.ok(existsSync(path.replace(".toml", "-1.exr")));

  // A broken file keeps the picture, and a mended one keeps the edits.
  const [file, last] = [readFileSync(path, "utf8"), await middle()];
  writeFileSync(path, file.replace("radiance", "radiant"));
  await shows("problem", /slab\.toml:4.*radiance/);
  assert.equal(await middle(), last);
  await after(async () => writeFileSync(path, file.replace("scattering = 1", "scattering = 1.5")));
  await shows("ray", /optical depth 3\b/);
  assert.ok(await page.isHidden("#problem"));

  // One clock runs while the other stands.
  await control("clocks/run the atmosphere").check();
  await page.waitForFunction(() => document.getElementById("clocks/atmosphere#1").valueAsNumber > 0.1);
  assert.equal(await control("clocks/scene#1").inputValue(), "0");
});
