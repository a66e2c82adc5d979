// Joins the page's parts to the server and to each other.
import { Controls } from "./controls.js";
import { byId, write } from "./dom.js";
import { showNotice, showProblem, showWarnings } from "./messages.js";
import { followKeys, followPointer } from "./navigation.js";
import { connect } from "./protocol.js";
import { showDifference, showPixel, showStatus } from "./readouts.js";
import { Stage } from "./stage.js";
/** @import {Mode} from "./stage.js" */

const clocks = ["clocks/run the scene", "clocks/run the atmosphere"];
const modes = [...byId("modes").querySelectorAll("input")];
const keys = /** @type {HTMLDialogElement} */ (byId("keys"));
const stage = new Stage();
/** @type {string[]} */
let fileWarnings = [];

const send = connect({
  opened: askForUpdate,
  closed() {
    document.body.dataset.stage = "closed";
    write("activity", "Not connected");
    showProblem("The viewer has stopped", "This page carries on once tyndall view runs again on the same port.");
  },
  updated(update, images) {
    if (update.outline) {
      document.title = `${update.outline.name} – Tyndall`;
      write("name", update.outline.name);
      controls.build(update.outline);
      fileWarnings = update.outline.warnings ?? [];
    }
    stage.draw(update, images);
    controls.show(update.values);
    showStatus(update, stage.canvas);
    showDifference(update, update.values["picture/view"][0] === 0);
    showWarnings([...fileWarnings, ...(update.warnings ?? [])]);
    showProblem(`${update.fileError ? "The file has an error" : "The scene cannot be drawn"}. This is the last good picture.`, update.fileError || update.drawError);
    Object.assign(document.body.dataset, { stage: update.stage, revision: update.revision });
    if (stage.mark && update.stage !== "draft" && !update.drawError) send({ do: "inspect", ...stage.mark });
    requestAnimationFrame(askForUpdate); // so a hidden tab is sent nothing
  },
  replied({ notice, failed = false, pixel }) {
    if (notice) showNotice(notice, failed);
    if (pixel && stage.mark) showPixel(pixel);
  },
});
const controls = new Controls(send);

function askForUpdate() {
  send({ do: "show", layers: stage.layers });
}

/** @param {HTMLInputElement} radio */
function chooseMode(radio) {
  radio.checked = true;
  stage.setMode(/** @type {Mode} */ (radio.value));
  askForUpdate();
}

/** @param {{x: number, y: number} | null} place */
function inspect(place) {
  stage.setMark(place);
  if (stage.mark) send({ do: "inspect", ...stage.mark });
  else showPixel(null);
}

/**
 * @param {number} right
 * @param {number} down in pixels
 */
function moveMark(right, down) {
  const { x, y } = stage.mark ?? { x: 0.5, y: 0.5 };
  inspect({ x: x + right / stage.canvas.width, y: y + down / stage.canvas.height });
}

function runOrStopClocks() {
  const running = clocks.some((id) => controls.values[id]?.[0] === 1);
  for (const control of clocks) send({ do: "set", control, value: [Number(!running)] });
}

/** @type {Record<string, (stride: number) => void>} the keys of the picture, beside those that are held */
const shortcuts = {
  "+": () => send({ do: "zoom", y: -0.15 }),
  "=": () => send({ do: "zoom", y: -0.15 }),
  "-": () => send({ do: "zoom", y: 0.15 }),
  home: () => send({ do: "home" }),
  enter: () => moveMark(0, 0),
  escape: () => inspect(null),
  i: (stride) => moveMark(0, -stride),
  j: (stride) => moveMark(-stride, 0),
  k: (stride) => moveMark(0, stride),
  l: (stride) => moveMark(stride, 0),
  "[": () => stage.setWipe(stage.wipe - 0.02),
  "]": () => stage.setWipe(stage.wipe + 0.02),
  " ": runOrStopClocks,
};

byId("layers").addEventListener("keydown", (event) => {
  const shortcut = shortcuts[event.key.toLowerCase()];
  if (!shortcut || event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey) return; // both together are AltGr
  event.preventDefault();
  shortcut(event.shiftKey ? 10 : 1);
});
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("[type=number], select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const radio = modes[Number(event.key) - 1];
  if (radio) chooseMode(radio);
  if (event.key === "?" && !keys.open) keys.showModal();
});

for (const radio of modes) radio.onchange = () => chooseMode(radio);
chooseMode(modes.find((radio) => radio.checked) ?? modes[0]); // a browser may restore the last choice
byId("help").onclick = () => keys.showModal();
byId("home").onclick = () => send({ do: "home" });
byId("revert").onclick = () => send({ do: "revert" });
byId("save-scene").onclick = () => send({ do: "save-scene" });
byId("save-picture").onclick = () => send({ do: "save-picture", layers: stage.layers, x: stage.mode === "wipe" ? stage.wipe : 0 });
followPointer(send, (event) => inspect(stage.placeOf(event)));
followKeys(send);
byId("layers").focus({ preventScroll: true });
