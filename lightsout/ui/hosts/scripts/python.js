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
 * A pack is a line of JSON that lists each file's path and size, and then the files.
 * @param {any} files Emscripten's file system.
 * @param {string} folder
 * @param {Uint8Array} pack
 */
function unpack(files, folder, pack) {
  let at = pack.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const listing = JSON.parse(new TextDecoder().decode(pack.subarray(0, at)));
  // Once each, since every folder that is there already costs an exception.
  for (const inner of new Set(listing.map(([name]) => name.replace(/[^/]*$/, ""))))
    files.mkdirTree(`${folder}/${inner}`);
  for (const [name, size] of listing) {
    files.writeFile(`${folder}/${name}`, pack.subarray(at, at + size), { canOwn: true });
    at += size;
  }
}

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
  unpack(pyodide.FS, "/game", new Uint8Array(await new Response(packs("game")).arrayBuffer()));
  pyodide.pyimport("sys").path.append("/game");
  // Nothing that the imports make is garbage, so looking for some would only take time.
  const collector = pyodide.pyimport("gc");
  collector.disable();
  pyodide.pyimport("sitecustomize").reuse_dataclass_code("/game/dataclasses.bin");
  const worker = pyodide.pyimport("lightsout.ui.hosts.worker");
  worker.download_on_first_use("/game", download);
  /** @type {(message: string) => string} Answers one of the page's messages. */
  const receive = worker.host(settings);
  collector.freeze();
  collector.enable();
  pyodide.FS.mkdirTree(CATALOGUES);
  return {
    receive,
    /** @type {(language: string, bytes: ArrayBuffer) => void} */
    install: (language, bytes) => pyodide.FS.writeFile(`${CATALOGUES}/${language}.mo`, new Uint8Array(bytes)),
  };
}
