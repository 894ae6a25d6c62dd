// Runs a file of this folder on a machine of the lab, where WebRTC meets no real network.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { browsers } from '../../harness/browser.js';
import { openLab } from '../../net/lab.js';

/** The file must pass `count` tests. */
export function inLab(title, file, count) {
  if (!browsers.includes('chromium')) return;
  test(title, { timeout: 340_000 }, async (t) => {
    const lab = await openLab(1);
    t.after(() => lab.close());
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    const words = [process.execPath, '--test-reporter=tap', fileURLToPath(new URL(file, import.meta.url))];
    const { status, stdout, stderr } = await lab.machines[0].run(words, { env, timeout: 300_000 });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, new RegExp(`^# pass ${count}$`, 'm'));
  });
}
