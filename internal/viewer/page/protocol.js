// The socket between the page and the server. The page sends JSON requests. The server answers some with JSON, and
// sends one binary update for each "show": the length of its JSON, that JSON, and then each layer's RGBA bytes.

/**
 * @typedef {"preview" | "traced" | "difference"} LayerName
 * @typedef {"orbit" | "look" | "pan" | "zoom" | "fly"} Move
 * @typedef {{do: "show", layers: LayerName[]}
 *   | {do: "set", control: string, value: number[]}
 *   | {do: Move, x?: number, y?: number, z?: number}
 *   | {do: "inspect", x: number, y: number}
 *   | {do: "save-picture", layers: LayerName[], x: number}
 *   | {do: "home" | "revert" | "save-scene"}} Request
 * @typedef {(request: Request) => void} Send
 *
 * @typedef {{id: string, kind: "number" | "color" | "vector" | "choice" | "switch", label: string, unit?: string,
 *   options?: string[], min: number, max: number, curved?: boolean, whole?: boolean}} Control
 * @typedef {{title?: string, kind?: string, controls: Control[]}} Group
 * @typedef {{name: string, width: number, height: number, warnings?: string[],
 *   sections: {title: string, note?: string, groups: Group[]}[]}} Outline
 * @typedef {{mean: number, absolute: number, block: number, noise?: {mean: number, absolute: number}}} Difference
 * @typedef {{revision: number, stage: "" | "draft" | "sharpening" | "tracing" | "done", device: string, frameMs: number,
 *   samples: number, difference?: Difference, fileError: string, drawError: string, warnings?: string[],
 *   outline?: Outline, values: Record<string, number[]>, present: LayerName[],
 *   layers: {name: LayerName, width: number, height: number}[]}} Update
 *
 * @typedef {{kind: "volume" | "solid" | "surface" | "sky", name: string, material?: string, from: number, to?: number,
 *   steps?: number, depth?: number[], stepped?: number[]}} RayEvent
 * @typedef {{x: number, y: number, preview: number[], traced?: number[], stderr?: number[], ray: RayEvent[]}} Pixel
 * @typedef {{notice?: string, failed?: boolean, pixel?: Pixel}} Reply
 *
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {() => void} closed
 * @property {(update: Update, images: ImageData[]) => void} updated
 * @property {(reply: Reply) => void} replied
 */

const retryMs = 1000;

/**
 * Connects to the server, and again whenever it has gone. Requests made in between are dropped.
 * @param {Listener} listener
 * @returns {Send}
 */
export function connect(listener) {
  /** @type {WebSocket} */
  let socket;
  const open = () => {
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onopen = listener.opened;
    socket.onclose = () => {
      listener.closed();
      setTimeout(open, retryMs);
    };
    socket.onmessage = ({ data }) => (typeof data === "string" ? listener.replied(JSON.parse(data)) : listener.updated(...unpack(data)));
  };
  open();
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}

/**
 * @param {ArrayBuffer} message
 * @returns {[Update, ImageData[]]}
 */
function unpack(message) {
  let offset = 4 + new DataView(message).getUint32(0, true);
  /** @type {Update} */
  const update = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 4, offset - 4)));
  const images = update.layers.map(({ width, height }) => {
    const pixels = new Uint8ClampedArray(message, offset, 4 * width * height);
    offset += pixels.length;
    return new ImageData(pixels, width, height);
  });
  return [update, images];
}
