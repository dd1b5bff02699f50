// Runs tracer.py in Pyodide under Node, since bytecode suits only the Python that compiled it.
// Its arguments are Pyodide's loader as a URL, then the folders of the wheels, the package and the result.

const [loader, site, source, out] = /** @type {any} */ (globalThis).process.argv.slice(2);

try {
  const { loadPyodide } = await import(loader);
  const pyodide = await loadPyodide({
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" },
    fsInit(/** @type {any} */ files, /** @type {any} */ { sitePackages }) {
      for (const [place, root] of Object.entries({ "/site": site, "/source/lightsout": source, "/out": out })) {
        files.mkdirTree(place);
        files.mount(files.filesystems.NODEFS, { root }, place);
      }
      files.symlink("/source/lightsout/export/sitecustomize.py", `${sitePackages}/sitecustomize.py`);
    },
  });
  const tracer = pyodide.FS.readFile("/source/lightsout/export/tracer.py", { encoding: "utf8" });
  pyodide.pyimport("builtins").exec(tracer, pyodide.globals);
} catch (error) {
  // Node would print a megabyte of Pyodide's source with it.
  console.error(`${error}`);
  /** @type {any} */ (globalThis).process.exit(1);
}
