// Starts the exported game's Python from the packs that export/game.py makes.

/**
 * @typedef {object} Parts
 * @property {string} loader The address of Pyodide's loader.
 * @property {string} glue The address of its Emscripten module.
 * @property {object} lock What Pyodide wants to know of its own build.
 * @property {string} settings The host's choices, as JSON.
 * @typedef {(name: "wasm" | "stdlib" | "game") => BodyInit} Packs
 */

const NOWHERE = "https://pyodide.invalid/";
const CATALOGUES = "/game/lightsout/locale";

/**
 * @param {any[]} modules Pyodide's loader and its Emscripten module.
 * @param {Parts} parts
 * @param {Packs} packs
 * @param {(file: string) => ArrayBuffer} download Gives a mode while Python waits.
 */
export async function startPython([loader, glue], { lock, settings }, packs, download) {
  // Pyodide fetches its two big files by fixed names. It gets them from the packs, and nothing else.
  globalThis.fetch = async (address) =>
    new Response(packs(`${address}`.endsWith(".wasm") ? "wasm" : "stdlib"), {
      headers: { "Content-Type": "application/wasm" },
    });
  const pyodide = await loader.loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule: glue.default,
    lockFileContents: { info: lock, packages: {} },
    env: { PYTHONOPTIMIZE: "2" },
  });
  const game = await new Response(packs("game")).arrayBuffer();
  /** @type {(message: string) => string} Answers one of the page's messages. */
  const receive = pyodide.pyimport("sitecustomize").start_game(game, settings, download);
  pyodide.FS.mkdirTree(CATALOGUES);
  return {
    receive,
    /** @type {(language: string, bytes: ArrayBuffer) => void} */
    install: (language, bytes) => pyodide.FS.writeFile(`${CATALOGUES}/${language}.mo`, new Uint8Array(bytes)),
  };
}
