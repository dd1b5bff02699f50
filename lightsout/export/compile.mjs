// Runs tracer.py in Pyodide under Node, since bytecode suits only the Python that compiled it.
// Its arguments are Pyodide's loader as a URL, then the folders of the wheels, the package and the result.

const [loader, site, source, out] = /** @type {any} */ (globalThis).process.argv.slice(2);

const { loadPyodide } = await import(loader);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" } });
pyodide.mountNodeFS("/site", site);
pyodide.mountNodeFS("/source/lightsout", source);
pyodide.mountNodeFS("/out", out);
try {
  pyodide.runPython(pyodide.FS.readFile("/source/lightsout/export/tracer.py", { encoding: "utf8" }));
} catch (error) {
  // Node would print a megabyte of Pyodide's source with it.
  console.error(`${error}`);
  /** @type {any} */ (globalThis).process.exit(1);
}
