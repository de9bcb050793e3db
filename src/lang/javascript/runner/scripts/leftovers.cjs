// Finds what one job of a warm process could pass on to the next.
const { readFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { setImmediate } = require("node:timers/promises");
const { fileURLToPath } = require("node:url");

/** Tests replace functions of these modules, and one that fails may not put them back. */
const SHARED_MODULES = "child_process crypto dns fs fs/promises http https net os path readline url util zlib".split(" ");
const REPLACED_BY_JEST = ["close", "closeSync"];

/** The files of the checkout that the runner itself has loaded, as it does a plugin. It never reads them again. */
exports.HeldFiles = class HeldFiles {
  /** @type {Map<string, string | undefined>} */
  #texts = new Map();
  /** @type {Set<string>} */
  #testModules = new Set();
  #folder;

  /** @param {string} checkout */
  constructor(checkout) {
    this.#folder = `${checkout}/`;
  }

  /** Looks for such files, if any of these test modules has run for the first time. @param {string[]} testModules */
  note(testModules) {
    if (testModules.every((module) => this.#testModules.has(module))) return;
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

/** What the jobs of one process share, as it is before one of them. */
exports.SharedState = class SharedState {
  #variables = { ...process.env };
  #folder = process.cwd();
  #resources = openResources();
  /** @type {[any, string, Function][]} */
  #functions = [];

  /** @param {boolean} holdsTests */
  constructor(holdsTests) {
    if (!holdsTests) return;
    const holders = [...SHARED_MODULES.map((name) => require(name)), process.stdout, process.stderr];
    for (const holder of holders) {
      for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
        if (typeof value === "function" && !REPLACED_BY_JEST.includes(name)) this.#functions.push([holder, name, value]);
      }
    }
    for (const stream of [process.stdout, process.stderr]) this.#functions.push([stream, "write", stream.write]);
  }

  /** Puts the variables back, and says whether all else is as it was. @returns {Promise<boolean>} */
  async restore() {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, this.#variables);
    // A handle that was closed is listed until the next turn of the event loop.
    await setImmediate();
    await setImmediate();
    return (
      process.cwd() === this.#folder &&
      openResources() <= this.#resources &&
      this.#functions.every(([holder, name, value]) => holder[name] === value)
    );
  }
};

/** Counts the servers, sockets and timers that keep the process alive. @returns {number} */
function openResources() {
  return process.getActiveResourcesInfo().filter((kind) => /TCP|UDP|Timeout|Process/.test(kind)).length;
}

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
