// The figures under the picture, and the line of status below them.
import { byId, make, rounded, write } from "./dom.js";
/** @import {Pixel, RayEvent, Update} from "./protocol.js" */

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(Math.abs(share) < 0.01 ? 2 : 1)}%`;

/** @param {number} share */
const signed = (share) => (share < 0 ? "−" : "+") + percent(Math.abs(share));

/**
 * @param {Update} update
 * @param {boolean} comparable whether the view is the one that the path tracer draws
 */
export function showDifference({ difference, samples }, comparable) {
  write("mean", difference ? signed(difference.mean) : "–");
  write("absolute", difference ? percent(difference.absolute) : "–");
  write("mean-note", difference?.noise ? `± ${percent(difference.noise.mean)}` : "");
  write("absolute-note", difference?.noise ? `noise alone: ${percent(difference.noise.absolute)}` : "");
  let note = "The path tracer starts when the view is still.";
  if (!comparable) note = "Only the full view is path traced.";
  else if (difference) note = `Luminance, over the path tracer's mean${difference.block > 1 ? `, in blocks of ${difference.block} × ${difference.block} pixels` : ""}.`;
  else if (samples > 0) note = "The path traced picture is black.";
  write("cost-note", note);
}

/** @type {number[]} when the last second's drafts came */
let drafts = [];

/**
 * @param {Update} update
 * @param {HTMLCanvasElement} preview
 */
export function showStatus(update, preview) {
  const now = performance.now();
  const paths = `${Math.floor(update.samples)} ${update.samples < 2 && update.samples >= 1 ? "path" : "paths"} a pixel`;
  drafts = update.stage === "draft" ? drafts.filter((time) => now - time < 1000) : [];
  if (update.stage === "draft" && update.layers.length > 0) drafts.push(now);
  const rate = drafts.length > 2 ? `, ${((1000 * (drafts.length - 1)) / (now - drafts[0])).toFixed(0)} frames a second` : "";
  write("activity", {
    "": "Building the scene",
    draft: `Moving${rate}`,
    sharpening: "Sharpening the preview",
    tracing: update.samples > 0 ? `Path tracing, ${paths}` : "Path tracing",
    done: update.samples > 0 ? `Done, ${paths}` : "Done",
  }[update.stage]);
  if (!update.device) return;
  write("size", `${preview.width} × ${preview.height}`);
  write("speed", `preview ${rounded(update.frameMs, 3)} ms`);
  write("device", update.device);
}

/** @param {Pixel | null} pixel */
export function showPixel(pixel) {
  byId("pixel-hint").hidden = pixel !== null;
  byId("radiance").hidden = pixel === null;
  write("pixel-place", pixel ? `at ${pixel.x}, ${pixel.y}` : "");
  byId("radiance-rows").replaceChildren(...(pixel ? radianceRows(pixel) : []));
  byId("ray").replaceChildren(...(pixel?.ray.map(describe) ?? []));
  byId("ray-bar").replaceChildren(...bars(pixel?.ray ?? []));
}

/** @param {Pixel} pixel */
function radianceRows({ preview, traced, stderr }) {
  /** @type {(className: string, title: string, cells?: string[]) => HTMLElement} */
  const row = (className, title, cells = ["–", "–", "–"]) =>
    make("tr", { className }, make("th", { scope: "row" }, title), ...cells.map((text) => make("td", {}, text)));
  return [
    row("preview", "Preview", preview.map((value) => rounded(value, 4))),
    row("traced", "Path traced", traced?.map((value) => rounded(value, 4))),
    row("", "Its noise", stderr?.map((value) => `±${rounded(value, 2)}`)),
    row("", "Difference", traced?.map((value, i) => (value > 0 ? signed(preview[i] / value - 1) : "–"))),
  ];
}

/** @param {number[]} channels one number if they are all alike */
function spectrum(channels) {
  const texts = channels.map((value) => rounded(value, 3));
  return texts.every((text) => text === texts[0]) ? texts[0] : texts.join(" / ");
}

/** @param {RayEvent} event */
function describe({ kind, name, material, from, to, steps, depth, stepped }) {
  let place = `${rounded(from, 3)} m`;
  let detail = material ?? "";
  if (kind === "sky") place = "beyond";
  else if (kind !== "surface") place = to === undefined ? `from ${place}` : `${rounded(from, 3)} – ${rounded(to, 3)} m`;
  if (depth) detail = `optical depth ${spectrum(depth)}`;
  if (steps && stepped) detail += `; by ${steps} ${steps === 1 ? "step" : "steps"}, ${spectrum(stepped)}`;
  return make("li", {}, make("span", {}, place), make("span", {}, name, make("small", {}, detail)));
}

/** @param {RayEvent[]} ray drawn to scale */
function bars(ray) {
  const drawn = ray.filter(({ kind }) => kind !== "sky");
  const length = Math.max(...drawn.map(({ from, to }) => to ?? from)) * (drawn.length < ray.length ? 1.2 : 1) || 1;
  return drawn.map(({ kind, from, to = kind === "surface" ? from : length }) => {
    const bar = make("span", { className: kind });
    Object.assign(bar.style, { left: `${(100 * from) / length}%`, width: `${(100 * (to - from)) / length}%` });
    return bar;
  });
}
