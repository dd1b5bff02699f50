// Runs an unpacked export's Python under Node: a message a line in, and its answer a line out.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { inflateSync } from "node:zlib";

const [folder, pyodide, starter] = process.argv.slice(2);
const config = JSON.parse(/"lo-config" type="application\/json">(.*?)<\/script>/.exec(readFileSync(`${folder}/index.html`, "utf8"))[1]);
const pack = (name) => new Uint8Array(inflateSync(readFileSync(`${folder}/${config.packs[name].file}`))).buffer;

// Under Node, Pyodide reads files where a browser would fetch them.
const real = await import(`${pyodide}/pyodide.mjs`);
const loadPyodide = (options) => real.loadPyodide({ ...options, indexURL: pyodide, stdLibURL: "https://stdlib.invalid/" });
const { startPython } = await import(starter);
const modules = [{ loadPyodide }, await import(`${pyodide}/pyodide.asm.mjs`)];
const { receive: answer } = await startPython(modules, config.parts, pack, (file) => new Uint8Array(readFileSync(`${folder}/${file}`)).buffer);
for await (const line of createInterface({ input: process.stdin })) console.log(answer(line) ?? "null");
