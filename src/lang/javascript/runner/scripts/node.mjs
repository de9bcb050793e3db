// Reports each test of a run of `node --test` on one module.
import events from "./events.cjs";

/** @param {AsyncIterable<{ type: string, data: any }>} source */
export default async function* report(source) {
  const holders = [];
  for await (const { type, data } of source) {
    if (type === "test:stdout" || type === "test:stderr") yield data.message;
    if (type === "test:start") holders.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;

    const failure = data.details?.error;
    const error = failure?.cause ?? failure;
    if (failure) yield `FAILED ${data.name}\n${error?.stack ?? error}\n`;
    // Only `node --test` sets the status by itself.
    if (failure && data.todo === undefined) process.exitCode = 1;
    // Node makes a test of the module itself, where that has none or its process fails.
    if (data.nesting === 0 && /\.[cm]?[jt]sx?$/.test(data.name) && data.name.startsWith("/")) {
      if (failure) events.reportBroken("", "");
    } else if (data.details?.type !== "suite") {
      const titles = [...holders.slice(0, data.nesting), data.name];
      events.reportTest({ titles, status: statusOf(data, failure), error, ms: data.details?.duration_ms });
    } else if (failure && failure.failureType !== "subtestsFailed") {
      events.reportUnhandled(error);
    }
  }
  events.reportEnd();
}

/** @param {any} test @param {any} failure @returns {string} */
function statusOf(test, failure) {
  if (test.skip !== undefined) return "skipped";
  if (test.todo !== undefined) return "expected";
  // Each subtest has a result of its own.
  if (!failure || failure.failureType === "subtestsFailed") return "passed";
  return ["hookFailed", "cancelledByParent"].includes(failure.failureType) ? "hook" : "failed";
}
