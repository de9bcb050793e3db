// Reports each test of a run of vitest.
import events from "./events.cjs";

export default class Reporter {
  #hasReported = false;

  // vitest calls this one up to version 3, and the next from version 3.
  onFinished(files, errors) {
    if (this.#hasReported) return;
    this.#hasReported = true;
    for (const file of files ?? []) {
      const error = file.result?.errors?.[0];
      if (error && file.tasks.length === 0) events.reportBroken(file.filepath, error);
      reportTasks(file, file.filepath, [], undefined);
    }
    for (const error of errors ?? []) events.reportUnhandled(error);
    events.reportEnd();
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }
}

/** @param {any} suite @param {string} file @param {string[]} holders @param {any} outerError */
function reportTasks(suite, file, holders, outerError) {
  // The tests of a suite whose `beforeAll` failed are given as skipped.
  const suiteError = outerError ?? suite.result?.errors?.[0];
  for (const task of suite.tasks) {
    const titles = [...holders, task.name];
    if (task.tasks) {
      reportTasks(task, file, titles, suiteError);
      continue;
    }
    const error = task.result?.errors?.[0] ?? suiteError;
    if (error) console.log(`FAILED ${titles.join(" > ")}\n${error.stack ?? error.message}`);
    events.reportTest({ file, titles, status: statusOf(task, suiteError), error, ms: task.result?.duration });
  }
}

/** @param {any} task @param {any} suiteError @returns {string} */
function statusOf(task, suiteError) {
  const state = task.result?.state;
  if (task.fails) return "expected";
  if (state === "pass") return "passed";
  if (state !== "fail") return suiteError ? "hook" : "skipped";
  const isInHook = Object.values(task.result.hooks ?? {}).some((hookState) => hookState !== "pass");
  return isInHook ? "hook" : "failed";
}
