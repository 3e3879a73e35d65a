// Tells the judge of each test of node:test, in the lines that stream.go defines. It is loaded before the tests' file.

const { readFileSync, writeSync } = require("node:fs");
const { afterEach, beforeEach } = require("node:test");

/** @typedef {{name: string, fullName?: string, passed?: boolean, error?: Error, skip: (why?: string) => void}} Test */

const secret = readFileSync(0, "utf8").trim();
const done = new Set(readFileSync(`${__dirname}/done`, "utf8").split("\n"));
/** @type {Map<string, number>} */
const seen = new Map();

/** @type {{test: Test, name: string, skipped: boolean, failure?: Error} | undefined} A subtest counts for the test that runs it. */
let running;

/**
 * @param {string} word
 * @param {string} name
 */
function say(word, name, text = "") {
  writeSync(1, `${text.slice(0, 8000)}\n${secret} ${word} ${name}\n`);
}

/** @param {Error | undefined} failure */
function describe(failure) {
  const cause = failure?.cause instanceof Error ? failure.cause : failure;
  const lines = String(cause?.stack ?? cause ?? "").split("\n");
  return lines.filter((line) => !/^\s+at /.test(line) || line.includes("/tmp/work/")).join("\n");
}

beforeEach((/** @type {Test} */ test) => {
  if (running) return;
  const title = (test.fullName ?? test.name).replace(/\s+/g, " ");
  seen.set(title, (seen.get(title) ?? 0) + 1);
  const name = seen.get(title) === 1 ? title : `${title} (${seen.get(title)})`;
  // Only a failure keeps a test from being run.
  if (done.has(name)) throw new Error("This test is done.");
  const own = { test, name, skipped: false };
  running = own;
  test.skip = () => {
    own.skipped = true;
  };
  say("start", name);
});

afterEach((/** @type {Test} */ test) => {
  if (!running) return;
  if (test.passed === undefined) running.failure = new Error("These tests need Node.js 20.12 or later.");
  else if (!test.passed) running.failure ??= test.error ?? new Error("The test failed.");
  if (test !== running.test) return;
  say("why", "");
  const status = running.skipped ? "skip" : "pass";
  say(
    running.failure ? "fail" : status,
    running.name,
    describe(running.failure).replaceAll("/tmp/work/", ""),
  );
  running = undefined;
});
