// The languages that a page is asked for. `DECIDERS` in i18n.py says whose word counts first.

const MOST_TAGS = 20;
const LONGEST_TAG = 35;

/** @param {readonly string[]} tags */
const trimmed = (tags) => tags.slice(0, MOST_TAGS).map((tag) => tag.slice(0, LONGEST_TAG));

/**
 * @param {string[]} profile The languages of the player's PlayMesa profile.
 * @returns {Record<string, string[]>}
 */
export const askedLanguages = (profile) => ({
  browser: trimmed(navigator.languages),
  link: trimmed([new URLSearchParams(location.search).get("lang") ?? ""]),
  profile: trimmed(profile),
});
