// Reports each test of a run of jest.
const events = require("./events.cjs");

module.exports = class Reporter {
  /** These are the settings of each project of the last run. @type {object[]} */
  static projects = [];

  onTestResult(_test, result) {
    const file = result.testFilePath;
    if (result.failureMessage) console.log(result.failureMessage);
    if (result.testExecError) events.reportBroken(file, result.testExecError);
    for (const test of result.testResults) {
      const stack = test.failureMessages?.[0] ?? "";
      const thrown = test.failureDetails?.[0];
      const name = thrown?.matcherResult ? "AssertionError" : (/^\w*Error/.exec(stack)?.[0] ?? thrown?.name);
      events.reportTest({
        file,
        titles: [...test.ancestorTitles, test.title],
        status: statusOf(test, stack),
        ms: test.duration,
        error: { name, message: stack.split("\n    at ")[0].replace(/^\w*Error: /, ""), stack },
      });
    }
  }

  onRunComplete(contexts, results) {
    Reporter.projects = [...contexts].map((context) => context.config);
    // jest sets the status only as its process ends, which a warm one does not.
    if (results.numFailedTestSuites > 0) process.exitCode = 1;
    events.reportEnd();
  }
};

/** @param {any} test @param {string} stack @returns {string} */
function statusOf(test, stack) {
  if (test.failing) return "expected";
  if (test.status === "passed") return "passed";
  if (test.status !== "failed") return "skipped";
  return stack.includes("_callCircusHook") ? "hook" : "failed";
}
