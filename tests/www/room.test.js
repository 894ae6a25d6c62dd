// Runs room.js on a machine of the lab, where WebRTC meets no real network.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { browsers } from '../harness/browser.js';
import { openLab } from '../net/lab.js';

if (browsers.includes('chromium')) {
  test("the playground's rooms", { timeout: 240_000 }, async (t) => {
    const lab = await openLab(1);
    t.after(() => lab.close());
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    const words = [
      process.execPath,
      '--test-reporter=tap',
      fileURLToPath(new URL('room.js', import.meta.url)),
    ];
    const { status, stdout, stderr } = await lab.machines[0].run(words, { env, timeout: 200_000 });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /^# pass 2$/m);
  });
}
