// A project in Python, in a room. room.slow.js runs this.
import { after } from 'node:test';
import { startSlowMirror } from './servers.js';
import { join, open, project, rooms, runToEnd } from './steps.js';

const SUM = {
  'main.py': `from mpi4py import MPI
from weights import weight
print('sum', MPI.COMM_WORLD.allreduce(weight()))`,
  'weights.py': "def weight():\n    return int(open('weight.txt').read())\n",
  'weight.txt': '7\n',
};

async function slowGuest(owner, newTab) {
  const mirror = await startSlowMirror(owner.url, '/pyodide/');
  after(mirror.close);
  await owner.open(project('py', SUM));
  await owner.sees('.cm-content', /weight/);
  await owner.press('Room');
  await owner.fill('Ranks here', 1);
  const guest = await newTab();
  await join(guest, (await open(owner)).replace(owner.url, mirror.url));
  await guest.fill('Ranks here', 1);
  await owner.sees('.machines li', /^Machine 11 rank\s*Ready/);

  await owner.press('Run');
  await owner.sees('.machines li', /^Machine 1.*Failed: This site does not have Python/);
  await owner.sees('.machines li', /^Machine 0.*Failed$/);

  mirror.offer();
  await owner.press('Run');
  await owner.sees('.machines li', /^Machine 1.*Loading Python, \d+%/);
  await owner.press('Stop');
  await owner.sees('.results .status', /^Stopped$/);
  mirror.release();
  await runToEnd(owner, [guest], /^1sum 14$/);
}

rooms((test) => test('a guest’s trouble with Python shows, and spoils no later run', slowGuest));
