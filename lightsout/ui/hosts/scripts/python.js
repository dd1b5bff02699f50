// Starts the exported game's Python from the packs that export/runtime.py makes.

/**
 * @typedef {object} Parts
 * @property {string} loader The address of Pyodide's loader.
 * @property {string} glue The address of its Emscripten module.
 * @property {object} lock What Pyodide wants to know of its own build.
 * @property {string} settings The host's choices, as JSON.
 * @typedef {(name: "wasm" | "stdlib" | "game") => Promise<ArrayBuffer>} Packs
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
  for (const [name, size] of JSON.parse(new TextDecoder().decode(pack.subarray(0, at)))) {
    const path = `${folder}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, pack.subarray(at, at + size), { canOwn: true });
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
  // Pyodide fetches its two big files by fixed names. It gets them from memory, and nothing else.
  globalThis.fetch = async (address) =>
    new Response(await packs(`${address}`.endsWith(".wasm") ? "wasm" : "stdlib"), {
      headers: { "Content-Type": "application/wasm" },
    });
  const pyodide = await loader.loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule: glue.default,
    lockFileContents: { info: lock, packages: {} },
    env: { PYTHONOPTIMIZE: "2" },
  });
  unpack(pyodide.FS, "/game", new Uint8Array(await packs("game")));
  pyodide.pyimport("sys").path.append("/game");
  // Nothing that the imports make is garbage, so looking for some would only take time.
  const collector = pyodide.pyimport("gc");
  collector.disable();
  const worker = pyodide.pyimport("lightsout.ui.hosts.worker");
  worker.download_on_first_use("/game", download);
  const host = worker.WorkerHost(settings);
  collector.freeze();
  collector.enable();
  pyodide.FS.mkdirTree(CATALOGUES);
  return {
    /** @type {(message: string) => string | undefined} Answers one of the page's messages. */
    receive: (message) => host.receive(message),
    /** @type {(language: string, bytes: ArrayBuffer) => void} */
    install: (language, bytes) => pyodide.FS.writeFile(`${CATALOGUES}/${language}.mo`, new Uint8Array(bytes)),
  };
}
