// Notices when a file changes that a warm process has loaded for good.
const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { fileURLToPath } = require("node:url");

/** The files of the checkout that the runner itself has loaded, as it does a plugin. It never reads them again. */
exports.HeldFiles = class HeldFiles {
  /** @type {Map<string, string | undefined>} */
  #texts = new Map();
  /** @type {Set<string>} */
  #testModules = new Set();
  #folder;
  #hasLooked = false;

  /** @param {string} checkout */
  constructor(checkout) {
    this.#folder = `${checkout}/`;
  }

  /** Looks for such files, unless these test modules have all run before. @param {string[]} testModules */
  note(testModules) {
    if (this.#hasLooked && testModules.every((module) => this.#testModules.has(module))) return;
    this.#hasLooked = true;
    for (const module of testModules) this.#testModules.add(module);
    for (const file of [...Object.keys(require.cache), ...importedFiles()]) {
      if (file.startsWith(this.#folder)) this.#texts.set(file, textOf(file));
    }
  }

  /** @returns {boolean} */
  haveChanged() {
    return [...this.#texts].some(([file, text]) => textOf(file) !== text);
  }
};

/** Only the inspector can list the ES modules that are loaded outside any sandbox. @returns {string[]} */
function importedFiles() {
  const scripts = [];
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => scripts.push(params));
  session.post("Debugger.enable");
  session.disconnect();
  const isImported = (script) => script.isModule && script.executionContextAuxData?.isDefault;
  return scripts.filter((script) => isImported(script) && script.url.startsWith("file:")).map(({ url }) => fileURLToPath(url));
}

/** @param {string} file @returns {string | undefined} */
function textOf(file) {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return undefined;
  }
}
