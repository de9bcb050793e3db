// Keeps a test runner loaded, and starts it anew for each job. `runner/warm.rs` says how it is spoken to.
// Where a job might not go as in a fresh process, this one ends, and the job is left to such a process.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { forgetTransforms, refreshTsJest } = require("./jest-caches.cjs");
const JestReporter = require("./jest.cjs");
const { HeldFiles } = require("./held-files.cjs");
const { SharedState } = require("./leftovers.cjs");

const [tool, script, checkout, token] = process.argv.slice(2);
/** A runner never frees all that a job took. */
const MOST_JOBS = 50;

/** @typedef {{ options: string[], modules: string[] }} Job */
/** @type {Record<string, () => Promise<(job: Job) => Promise<void>>>} */
const LOADERS = {
  async vitest() {
    const { parseCLI, startVitest } = await import(pathToFileURL(createRequire(fs.realpathSync(script)).resolve("vitest/node")).href);
    return async (job) => {
      const { filter, options } = parseCLI(["vitest", ...job.options, ...job.modules]);
      await startVitest("test", filter, options);
    };
  },

  async jest() {
    process.env.NODE_ENV ??= "test";
    const { run } = require(join(script, "../.."));
    return async (job) => {
      refreshTsJest(checkout);
      await run([...job.options, ...job.modules]);
      if (!(await forgetTransforms(JestReporter.projects))) process.exit();
    };
  },

  async node() {
    const { run } = require("node:test");
    const { default: report } = await import("./node.mjs");
    return async (job) => {
      for await (const text of report(run({ files: job.modules }))) process.stdout.write(text);
    };
  },
};

/** Returns a descriptor of the input, and leaves nothing there for a test to read. @returns {number} */
function takeInput() {
  const input = fs.openSync("/dev/stdin", "r");
  fs.closeSync(0);
  fs.openSync("/dev/null", "r");
  return input;
}

/** @param {NodeJS.WriteStream} stream @param {string} text @returns {Promise<unknown>} */
function write(stream, text) {
  return new Promise((resolve) => stream.write(text, resolve));
}

async function serve() {
  const requests = takeInput();
  // Each job adds listeners that only an exit would call.
  process.setMaxListeners(0);
  const runJob = await LOADERS[tool]();
  const heldFiles = new HeldFiles(checkout);
  const state = new SharedState();
  if (tool === "jest") state.watchTests();
  await write(process.stdout, `\n${token} 0\n`);

  for (let done = 1; fs.readSync(requests, Buffer.alloc(1)) > 0 && !heldFiles.haveChanged(); done++) {
    const job = JSON.parse(fs.readFileSync(join(__dirname, "job.json"), "utf8"));
    await runJob(job);
    const status = process.exitCode ?? 0;
    process.exitCode = undefined;
    await write(process.stderr, "");
    state.stopTimers();
    if (done === MOST_JOBS || !(await state.isAsBefore())) process.exit(status);
    heldFiles.note(job.modules);
    await write(process.stdout, `\n${token} ${status}\n`);
  }
}

serve().finally(() => process.exit(1));
