// Runs the `tutti` command, and other programs, for tests.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { root } from '../../scripts/build/util.js';

export const cli = join(root, 'dist/node/cli.js');

/** Gives `{ status, stdout, stderr, bytes }`. Without `input`, standard input stays open and silent. */
export async function command(program, args, { input, ...options } = {}) {
  const child = spawn(program, args, { timeout: 60_000, ...options });
  // A program need not read its input.
  child.stdin.on('error', (error) => assert.equal(error.code, 'EPIPE'));
  if (input !== undefined) child.stdin.end(input);
  const [bytes, stderr, [status]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, stdout: bytes.toString(), stderr, bytes };
}

export const tutti = (args, options) => command(process.execPath, [cli, ...args], options);

const folders = [];
process.once('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A temporary folder, with a space in its name, that holds these files until this process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tutti test-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
