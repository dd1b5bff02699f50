// Puts a page that has no Python yet into its reader's language: the first screen, or a message in
// place of the game. A file host cannot know the language, nor a server the player's own choice.
// See hosts/first_screen.py for the data. Once Python runs, it decides (state/language.py).

import { askedLanguages } from "../../runtime/scripts/languages.js";
import { attempt } from "../../runtime/scripts/local-store.js";

const CHOICE_KEY = "lightsout.language";
const PROFILE_KEY = "lightsout-profile-languages"; // as last seen, for pages that have no SDK
const BLANK_MS = 1500; // at most, so that the first language does not flash by

/** @typedef {{language: string, direction: string, texts: string[], ahead?: string}} Words */
/** @type {{words: Words, files: Record<string, string>, deciders: string[], otherCodes: Record<string, string>}} */
const config = JSON.parse(document.getElementById("lo-words")?.textContent ?? "");
const html = document.documentElement;
let shown = config.words;
let wanted = shown.language;
/** @type {((words: Words) => void)[]} */
const waiting = [];

/** @param {string} key @param {string} [text] To store first. */
function stored(key, text) {
  if (text !== undefined) attempt(() => localStorage.setItem(key, text));
  return text ?? attempt(() => localStorage.getItem(key)) ?? "";
}

/** @param {Words} words */
function show(words) {
  if (words.language !== wanted) return;
  const swaps = new Map(shown.texts.map((text, index) => [text, words.texts[index]]));
  const parts = document.querySelectorAll("title, .lo-outside, [data-starting]");
  for (const element of [...parts].flatMap((part) => [part, ...part.querySelectorAll("*")])) {
    for (const node of [...element.childNodes, ...element.attributes]) {
      const isText = node instanceof Text || ["aria-label", "title"].includes(node.nodeName);
      if (isText) node.nodeValue = swaps.get(node.nodeValue ?? "") ?? node.nodeValue;
    }
  }
  [shown, html.lang, html.dir, html.style.opacity] = [words, words.language, words.direction, ""];
  for (const resolve of waiting.splice(0)) resolve(words);
}

/** @param {string} language */
function speak(language) {
  if (language === wanted) return;
  wanted = language;
  // A script, since a page that was opened from a file may not fetch.
  const script = Object.assign(document.createElement("script"), { src: config.files[language] });
  script.dataset.optional = "";
  document.head.append(script);
}

/**
 * Speak what Python has chosen, or is likely to.
 * @param {string[]} [profile] The languages of the player's PlayMesa profile, once they are known.
 * @param {string} [chosen]
 */
function follow(profile, chosen = "") {
  const asked = askedLanguages(stored(PROFILE_KEY, profile?.join(" ")).split(" "));
  asked.choice = [chosen, stored(CHOICE_KEY)];
  const tags = config.deciders.flatMap((decider) => asked[decider]);
  const codes = tags.map((tag) => tag.trim().toLowerCase().split(/[-_]/)[0]);
  const known = codes.map((code) => config.otherCodes[code] ?? code);
  speak(known.find((code) => Object.keys(config.files).includes(code)) ?? "en");
  return wanted;
}

/** @returns {Promise<Words>} Those of the language that is wanted. */
const arrived = () => new Promise((resolve) => (shown.language === wanted ? resolve(shown) : waiting.push(resolve)));

const words = { show, follow, arrived, files: config.files };
/** @typedef {typeof words} PageWords */
Object.assign(window, { lightsOutWords: words });

if (follow() !== shown.language) {
  html.style.opacity = "0";
  setTimeout(() => html.style.removeProperty("opacity"), BLANK_MS);
}
