// Finds what one job of a warm process could pass on to the next.
const { builtinModules } = require("node:module");
const { setImmediate } = require("node:timers/promises");

/** The runners set these anew for each job. A project's own may be set by code that is loaded only once. */
const RUNNERS_VARIABLES = /^((NODE_ENV|TEST|VITEST\w*|PROD|DEV|MODE|JEST_WORKER_ID|TS_JEST\w*)=|BASE_URL=\/$)/;
/** To load one of these gives a warning or has an effect, or it changes as other code is loaded. */
const UNWATCHED_MODULES = /^(_|(node:|(console|constants|domain|module|process|punycode|repl|sys|trace_events|wasi)$))/;
/** jest and ts-node replace the first of these, and the others count or cache. */
const UNWATCHED_NAMES = /^(close|closeSync|prepareStackTrace|stackTraceLimit|usingDomains|init|emit|_.*|total.*)$/;

let threads = 0;
process.on("worker", (worker) => {
  threads++;
  worker.once("exit", () => threads--);
});

/** What the jobs of one process share, as it is before the first. */
exports.SharedState = class SharedState {
  #variables = projectVariables();
  #folder = process.cwd();
  #resources = openResources();
  /** @type {Map<object, Map<string, unknown>>} */
  #objects = new Map();
  /** @type {Set<NodeJS.Timeout>} */
  #timers = new Set();

  /** Call this where tests run in this very process, and so can replace parts of Node or leave timers. */
  watchTests() {
    const modules = builtinModules.filter((name) => !UNWATCHED_MODULES.test(name)).map((name) => require(name));
    const globals = Object.getOwnPropertyNames(globalThis).filter((name) => /^[A-Z]/.test(name));
    const members = [...modules.flatMap((module) => [...propertiesOf(module).values()]), ...globals.map((name) => globalThis[name])];
    for (const object of [...modules, ...members, ...members.map((member) => member?.prototype), require("node:fs").promises]) {
      if (Object(object) === object) this.#objects.set(object, propertiesOf(object));
    }
    for (const stream of [process.stdout, process.stderr]) this.#objects.set(stream, new Map([["write", undefined]]));

    for (const name of ["setTimeout", "setInterval"]) {
      const apply = (start, own, args) => {
        const timer = Reflect.apply(start, own, args);
        this.#timers.add(timer);
        return timer;
      };
      globalThis[name] = new Proxy(globalThis[name], { apply });
    }
  }

  stopTimers() {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
  }

  /** @returns {Promise<boolean>} */
  async isAsBefore() {
    // A handle that was closed is listed until the next turn of the event loop.
    await setImmediate();
    await setImmediate();
    return (
      process.cwd() === this.#folder &&
      projectVariables() === this.#variables &&
      threads === 0 &&
      openResources() <= this.#resources &&
      [...this.#objects].every(([object, before]) => hasProperties(object, before))
    );
  }
};

/** @returns {string} */
function projectVariables() {
  return JSON.stringify(Object.entries(process.env).filter((pair) => !RUNNERS_VARIABLES.test(pair.join("="))));
}

/** Counts what keeps the process alive. Its own output does from the first use. @returns {number} */
function openResources() {
  void [process.stdout, process.stderr];
  return process.getActiveResourcesInfo().filter((kind) => !/Req|Immediate/.test(kind)).length;
}

/** Returns the own properties that hold values. A getter is not called. @param {object} object @returns {Map<string, any>} */
function propertiesOf(object) {
  const all = Object.entries(Object.getOwnPropertyDescriptors(object));
  const watched = all.filter(([name, property]) => "value" in property && !UNWATCHED_NAMES.test(name));
  return new Map(watched.map(([name, { value }]) => [name, value]));
}

/** @param {object} object @param {Map<string, unknown>} properties @returns {boolean} */
function hasProperties(object, properties) {
  return [...properties].every(([name, value]) => Object.is(Object.getOwnPropertyDescriptor(object, name)?.value, value));
}
