// The exported game's worker. Python runs here, so that nothing it does can freeze the page.
// The page sends the parts' names, then the packs chunk by chunk, then messages for the stage,
// and at any time a language's catalogue or a mode.

import { startPython } from "./python.js";

const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
const MODE_WAIT_MS = 20_000;

const packs = { wasm: openPack(), stdlib: openPack(), game: openPack() };
/** @type {ReturnType<typeof start>} */
let python;
/** @type {Map<string, ArrayBuffer>} Modes that the page has sent before they were needed. */
const modes = new Map();

/** Inflates a pack while it arrives, however long it is before anything reads it. */
function openPack() {
  const inflater = new DecompressionStream("deflate");
  const { readable, writable } = new TransformStream({}, {}, { highWaterMark: Infinity });
  // An error page, or a file that was cut short, fails here. Its reader is left waiting, so that
  // no other cause is blamed.
  blame("download", () => inflater.readable.pipeTo(writable, { preventAbort: true }));
  return { readable, writer: inflater.writable.getWriter() };
}

/** @param {{pack: keyof typeof packs, chunk?: Uint8Array<ArrayBuffer>}} piece With no chunk, the pack's end. */
const deliver = ({ pack, chunk }) => (chunk ? packs[pack].writer.write(chunk) : packs[pack].writer.close());

/** Python cannot pause in the middle of an import, so this blocks. @param {string} file */
function download(file) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer", timeout: MODE_WAIT_MS });
  try {
    request.open("GET", `../${file}`, false);
    request.send();
  } catch {
    // Python finds no mode in the empty buffer, and tells the player.
  }
  return request.response ?? new ArrayBuffer(0);
}

/**
 * Tell the page why, if `work` fails.
 * @template T
 * @param {import("./page.js").Cause} cause
 * @param {() => T | Promise<T>} work
 * @returns {Promise<T>}
 */
async function blame(cause, work) {
  try {
    return await work();
  } catch (error) {
    postMessage({ failure: cause });
    throw error;
  }
}

/** @param {import("./python.js").Parts} parts */
async function start(parts) {
  await blame("wasm", () => WebAssembly.compile(EMPTY_MODULE));
  // Pyodide only logs this failure, and then waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => blame("old", () => instantiateStreaming(...given));
  const modules = await blame("download", () => Promise.all([import(parts.loader), import(parts.glue)]));
  const mode = (/** @type {string} */ file) => modes.get(file) ?? download(file);
  const started = await blame("fault", () => startPython(modules, parts, (name) => packs[name].readable, mode));
  postMessage({ isReady: true });
  return started;
}

addEventListener("message", ({ data }) => {
  if (data.parts) python = start(data.parts);
  else if (data.pack) deliver(data);
  else if (data.language) python.then(({ install }) => install(data.language, data.bytes));
  else if (data.mode) modes.set(data.mode, data.bytes);
  else python.then(({ receive }) => blame("fault", () => postMessage({ frame: receive(data.message) })));
});
