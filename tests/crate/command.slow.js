// `tutti run` on the folder that main.js has had wasm-pack write.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { it } from 'node:test';
import { root } from '../../scripts/build/util.js';
import { folderWith, tutti } from '../harness/command.js';

const timeout = 60_000;

it("runs the folder's main with the command's arguments", { timeout }, async () => {
  const { status, stdout, stderr } = await tutti([
    'run',
    '-n',
    '2',
    join(root, 'target/crate/bundler'),
    'a b',
    '-n',
  ]);
  assert.deepEqual([status, stdout, stderr], [0, '2 ranks, ["a b", "-n"]\n', 'größe\n']);
});

it('says what is wrong with another folder', { timeout }, async () => {
  const folders = [
    [{ 'Cargo.toml': '' }, /is a crate; build it with wasm-pack/],
    [{ 'a_bg.wasm': '', 'b_bg.wasm': '' }, /has several modules/],
    [{}, /is a folder/],
  ];
  for (const [files, message] of folders) {
    const { status, stderr } = await tutti(['run', folderWith(files)]);
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  }
});
