// The collective explorer on more numbers of ranks than `npm test` has time for.
import { checkEveryAlgorithm } from './collectives.js';
import { playground } from './driver.js';

playground(['chromium'], (test) => {
  for (const [ranks, root, op] of [
    [2, 1, 'min'],
    [3, 0, 'sum'],
    [7, 1, 'max'],
    [12, 11, 'sum'],
    [16, 6, 'sum'],
  ]) {
    test(`every algorithm ends on MPI's result: ${ranks} ranks, root ${root}, ${op}`, (tab) =>
      checkEveryAlgorithm(tab, ranks, root, op));
  }
});
