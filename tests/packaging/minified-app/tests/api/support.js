// Stands in for tests/api/support.js. A test's body is not sent as text: the workers have it in their own bundle.
import { program, rejects, test, world } from '../harness/suite.js';

export const SIZES = [1, 2, 3, 5, 8];

/** In the order in which the suites declare them, which is the same in the page and in the workers. */
export const bodies = [];

export async function runOn(size, body, { extended, ...options } = {}) {
  const ranks = await world(size, extended);
  const index = bodies.indexOf(body);
  // One that a test makes as it runs can only go as text. Its calls still go through the bundled worker.
  if (index < 0) {
    const kit = JSON.stringify(`${location.origin}/tests/api/kit.js`);
    const source = `import * as kit from ${kit}; export default (comm, mpi) => (${body})(comm, mpi, kit);`;
    return ranks.run({ source }, { timeoutMs: 50_000, ...options });
  }
  return ranks.run(program, { timeoutMs: 50_000, ...options, args: [index, options.args] });
}

export function rankTest(name, sizes, body, options) {
  bodies.push(body);
  for (const size of [sizes].flat()) test(`${name}, on ${size}`, () => runOn(size, body, options));
}

export function failureTest(name, size, expected, body, options) {
  // Only text has lines of program.js.
  if (!String(expected.message).includes('program\\.js')) bodies.push(body);
  test(name, () => rejects(runOn(size, body, options), expected));
}
