// Reads `go test -json` and prints what `go test` would, with each skipped test and its reason. It fails if a test
// failed, or was skipped for a reason that the argument, a regular expression, does not match.
import { createInterface } from "node:readline";

const excused = new RegExp(process.argv[2]);
/** @type {Map<string, string>} */
const said = new Map();
const count = { pass: 0, fail: 0, skip: 0 };

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{Action: string, Package?: string, Test?: string, Output?: string}} */
  const event = JSON.parse(line);
  const name = `${event.Package} ${event.Test}`;
  if (!event.Test) {
    if (event.Output && !/^(PASS|\?)/.test(event.Output)) process.stdout.write(event.Output);
  } else if (event.Action === "output") {
    said.set(name, (said.get(name) ?? "") + event.Output);
  } else if (Object.hasOwn(count, event.Action)) {
    const output = said.get(name) ?? "";
    said.delete(name);
    if (event.Action !== "pass") process.stdout.write(output);
    count[event.Action === "skip" && !excused.test(output) ? "fail" : event.Action]++;
  }
}
for (const unfinished of said.values()) process.stdout.write(unfinished); // after a crash or a timeout
console.log(`${count.pass} passed, ${count.fail} failed, ${count.skip} skipped`);
process.exitCode = count.fail > 0 || count.pass === 0 ? 1 : 0;
