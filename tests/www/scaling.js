// What the tests of the Scaling view share.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { tutti } from '../harness/command.js';
import { saved } from './editor/steps.js';

export const column = (tab, nth) => tab.texts(`.scaling tbody td:nth-child(${nth})`);

export async function study(tab) {
  await tab.sees('.scaling .empty', /Press Run/);
  await tab.press('Run');
  const [status] = await tab.sees('.scaling .status', /^(Done|Failed)/);
  assert.equal(status, 'Done', (await tab.texts('[role=alert]')).join());
}

/** Asserts that the saved table has the very figures of `tutti scale` for a file of the repository. */
export async function agreesWithCommand(tab, options, path, args) {
  const file = fileURLToPath(new URL(`../../${path}`, import.meta.url));
  const { stdout, stderr } = await tutti(['scale', '--json', ...options, file, ...args], {
    input: '',
    timeout: 150_000,
  });
  const names = ['ranks', 'time', 'speedup', 'efficiency', 'waiting', 'messages', 'bytes'];
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => names.map((name) => JSON.parse(line)[name]));
  const { bytes } = await saved(tab, () => tab.press('Save table'));
  assert.deepEqual(
    String(bytes).trim().split('\r\n'),
    [String(names).replace('time', 'time_ns'), ...rows.map(String)],
    stderr,
  );
}
