// Writes the events that `events.rs` reads, one JSON object on each line.
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");
const { stripVTControlCharacters } = require("node:util");

const FILE = join(__dirname, "events.jsonl");
const LONGEST_TEXT = 20000;

/** @param {unknown} value @returns {string} */
function text(value) {
  const whole = stripVTControlCharacters(String(value ?? "")).slice(0, LONGEST_TEXT);
  // JSON that holds half of a surrogate pair cannot be read as UTF-8.
  return Buffer.from(whole).toString();
}

/** @param {object} event */
function emit(event) {
  appendFileSync(FILE, `${JSON.stringify(event)}\n`);
}

/**
 * @param {{ file?: string, titles: string[], status: string, error?: any, ms?: number }} test
 */
exports.reportTest = ({ file, titles, status, error, ms }) => {
  // vitest wraps a rejection that nobody asked for, and cuts short the message of an error that a check caught.
  const own = (/^promise rejected/.test(error?.message) && error.cause) || error;
  const thrown = {
    name: text(own?.name),
    message: text(own?.message ?? own),
    stack: text(own?.stack),
    actual: text(typeof own?.actual === "string" ? own.actual : own?.actual?.message),
  };
  emit({ event: "test", file: text(file), titles: titles.map(text), status, thrown, ms });
};

/** Says that a module did not load, or that something went wrong outside any test. @param {any} error */
exports.reportBroken = (file, error) => {
  emit({ event: "broken", file: text(file), message: text(error?.message ?? error) });
};

/** @param {any} error */
exports.reportUnhandled = (error) => emit({ event: "unhandled", message: text(error?.message ?? error) });

exports.reportEnd = () => emit({ event: "end" });
