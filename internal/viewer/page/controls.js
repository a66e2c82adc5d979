// Builds the panel from the server's outline of the scene, and keeps its values up to date.
import { byId, make, rounded } from "./dom.js";
/** @import {Control, Group, Outline, Send} from "./protocol.js" */

/** @typedef {{inputs: HTMLElement[], show: (value: number[]) => void}} Widget */
/** @typedef {(value: number[]) => void} Change */

const echoMs = 500; // for this long after an edit, the server's value may be older than the page's
const notches = 200; // of a slider

export class Controls {
  /** @type {Record<string, number[]>} */
  values = {};
  /** @type {Map<string, {widget: Widget, shown: string, quietAt: number}>} */
  #rows = new Map();
  /** @type {Map<string, boolean>} the sections and groups that have been opened or shut */
  #open = new Map();
  #timer = 0;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Outline} outline */
  build(outline) {
    const focused = document.activeElement?.id;
    this.#rows.clear();
    byId("controls").replaceChildren(...outline.sections.map(({ title, note, groups }) =>
      this.#fold("section", title, true, [title], [
        ...groups.flatMap((group, i) => this.#group(title, group, i === 0)),
        ...(note ? [make("p", { className: "hint" }, note)] : []),
      ])));
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @param {Record<string, number[]>} values */
  show(values) {
    this.values = values;
    for (const [id, row] of this.#rows) {
      if (row.shown !== String(values[id]) && performance.now() >= row.quietAt) {
        row.shown = String(values[id]);
        row.widget.show(values[id]);
      }
    }
  }

  /**
   * @param {string} section
   * @param {Group} group
   * @param {boolean} open
   */
  #group(section, { title, kind = "", controls }, open) {
    const rows = controls.map((control) => this.#row(control));
    if (!title) return rows;
    return [this.#fold("group", `${section}/${kind}/${title}`, open, [make("span", { title }, title), make("small", {}, kind)], rows)];
  }

  /**
   * @param {string} className
   * @param {string} key
   * @param {boolean} open
   * @param {(Node | string)[]} heading
   * @param {Node[]} content
   * @returns {HTMLElement}
   */
  #fold(className, key, open, heading, content) {
    const fold = make("details", { className, open: this.#open.get(key) ?? open }, make("summary", {}, ...heading), ...content);
    fold.ontoggle = () => this.#open.set(key, fold.open);
    return fold;
  }

  /** @param {Control} control */
  #row(control) {
    const widget = widgets[control.kind](control, (value) => {
      Object.assign(row, { shown: "", quietAt: performance.now() + echoMs });
      this.#send({ do: "set", control: control.id, value });
      // If the edit is refused, this puts the old value back.
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.show(this.values), echoMs + 1);
    });
    const row = { widget, shown: "", quietAt: 0 };
    this.#rows.set(control.id, row);
    widget.inputs.forEach((input, i) => (input.id = i === 0 ? control.id : `${control.id}#${i}`));
    const label = make("label", { htmlFor: control.id }, control.label, make("small", {}, control.unit ?? ""));
    return make("div", { className: `control ${control.kind}` }, label, ...widget.inputs);
  }
}

/** @type {Record<Control["kind"], (control: Control, change: Change) => Widget>} */
const widgets = {
  switch(_, change) {
    const box = make("input", { type: "checkbox", role: "switch", onchange: () => change([Number(box.checked)]) });
    return { inputs: [box], show: ([on]) => (box.checked = on === 1) };
  },

  choice({ options = [] }, change) {
    const menu = make("select", { onchange: () => change([menu.selectedIndex]) }, ...options.map((text) => make("option", {}, text)));
    return { inputs: [menu], show: ([index]) => (menu.selectedIndex = index) };
  },

  vector: (control, change) => fields(control, ["x", "y", "z"], change),
  number: (control, change) => slid(control, ["value"], change),
  color: (control, change) => slid(control, ["red", "green", "blue"], change),
};

/**
 * A box to type each number in. Those that are not typed keep all their digits.
 * @param {Control} control
 * @param {string[]} names
 * @param {Change} change
 * @returns {Widget}
 */
function fields(control, names, change) {
  let current = names.map(() => 0);
  /** @type {HTMLInputElement | null} */
  let typing = null;
  /** @param {number[]} value */
  const show = (value) => {
    current = value;
    inputs.forEach((input, i) => input !== typing && (input.value = rounded(value[i], 4)));
  };
  const inputs = names.map((name, i) => {
    const input = make("input", { type: "number", step: control.whole ? "1" : "any", ariaLabel: `${control.label}, ${name}` });
    input.oninput = () => (typing = input);
    input.onchange = input.onblur = () => {
      if (typing !== input) return;
      typing = null;
      if (Number.isFinite(input.valueAsNumber)) change((current = current.with(i, input.valueAsNumber)));
      else show(current);
    };
    return input;
  });
  return { inputs, show };
}

/**
 * Boxes, and a slider for the largest of their numbers that keeps their ratios.
 * @param {Control} control
 * @param {string[]} names
 * @param {Change} change
 * @returns {Widget}
 */
function slid(control, names, change) {
  const { min, max } = control;
  const power = control.curved ? 3 : 1;
  const slider = make("input", { type: "range", min: "0", max: String(notches) });
  let ratios = names.map(() => 1);
  /** @param {number} notch */
  const valueAt = (notch) => {
    const value = min + (max - min) * (notch / notches) ** power;
    return control.whole ? Math.round(value) : Number(value.toPrecision(4));
  };
  /** @param {number[]} value */
  const show = (value) => {
    const largest = Math.max(...value);
    if (largest > 0) ratios = value.map((part) => part / largest);
    // Several notches may give one whole number, and the keys must be able to step through them.
    if (valueAt(slider.valueAsNumber) !== largest) slider.valueAsNumber = notches * Math.max((largest - min) / (max - min), 0) ** (1 / power);
    slider.ariaValueText = `${rounded(largest, 4)} ${control.unit ?? ""}`;
    boxes.show(value);
  };
  /** @type {Change} */
  const edit = (value) => {
    show(value);
    change(value);
  };
  const boxes = fields(control, names, edit);
  slider.oninput = () => edit(ratios.map((ratio) => ratio * valueAt(slider.valueAsNumber)));
  return { inputs: [slider, ...boxes.inputs], show };
}
