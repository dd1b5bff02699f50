// What a button needs from the page before Python can act on it. Browsers allow these only during
// the click itself. The outcome travels with the click, as its text.

/**
 * @param {HTMLElement} button
 * @returns {Promise<string | null> | undefined} Null if the player backed out.
 */
export function runErrand(button) {
  const { copy, chooseFile, readField } = button.dataset;
  if (copy) return copyText(copy, button);
  if (chooseFile) return readChosenFile(Number(chooseFile));
  if (!readField) return undefined;
  const field = button.closest(".lo-dialog")?.querySelector("textarea");
  return Promise.resolve(field?.value.slice(0, Number(readField)) ?? "");
}

/**
 * @param {string} text
 * @param {HTMLElement} button
 * @returns {Promise<string>} Empty if the browser would not copy.
 */
async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return "copied";
  } catch {
    // Frames and plain HTTP have no clipboard API.
    const field = Object.assign(document.createElement("textarea"), { value: text });
    button.after(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    button.focus();
    return isCopied ? "copied" : "";
  }
}

/**
 * @param {number} byteLimit
 * @returns {Promise<string | null>} The file's bytes in base 64, a space, and its name.
 */
async function readChosenFile(byteLimit) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  await new Promise((resolve) => {
    input.addEventListener("change", resolve);
    input.addEventListener("cancel", resolve);
    input.click();
  });
  const file = input.files?.[0];
  if (!file) return null;
  return `${await base64Of(file.slice(0, byteLimit))} ${file.name}`;
}

/** @param {Blob} file One that cannot be read goes as an empty one, which Python refuses by name. */
export async function base64Of(file) {
  const bytes = new Uint8Array(await file.arrayBuffer().catch(() => new ArrayBuffer(0)));
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
