// The page's own few words, for while the program is loading and for when it cannot go on.

/** @type {Record<string, Record<string, string>>} */
let texts = {};

/** The first of the user's languages that Pitchlab has. */
export const preferredLanguage = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag)) ?? "en";

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

export async function loadTexts() {
  const isTraditional = /^zh-(Hant|TW|HK|MO)/.test(preferredLanguage);
  if (preferredLanguage.startsWith("zh")) document.documentElement.lang = isTraditional ? "zh-Hant" : "zh-Hans";
  texts = await (await fetch("texts.json")).json();
}

/**
 * As tr() in C++, in the language of the page.
 * @param {string} key
 * @param {...string} words
 */
export function tr(key, ...words) {
  const text = texts[document.documentElement.lang]?.[key] ?? words.join(" ");
  return text.replace(/\{(\d)\}/g, (_, index) => words[Number(index)]);
}

/**
 * @param {string} message
 * @param {Record<string, () => void>} choices By the key of each button's text.
 */
export function showCover(message, choices = {}) {
  element("message").textContent = message;
  const buttons = Object.entries(choices).map(([key, action]) => {
    const button = document.createElement("button");
    button.textContent = tr(key);
    button.id = key;
    button.addEventListener("click", action);
    return button;
  });
  element("choices").replaceChildren(...buttons);
  element("cover").hidden = false;
}

export function hideCover() {
  element("cover").hidden = true;
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}
