// NumPy from its wheel. A portable suite, which slow.js runs.
import { assert, test } from '../harness/suite.js';
import { NUMPY, python } from './programs.js';

const wheels = new URL(`../../${NUMPY}`, import.meta.url);

test("NumPy's arrays are buffers and objects, and its default integer has 32 bits", async () => {
  const body = `
    import numpy as np
    rows = np.empty((1, 3), int)
    comm.Scatter(np.arange(6).reshape(2, 3), rows)
    whole = comm.gather(rows * 2)
    if rank == 0: print(np.vstack(whole).tolist(), rows.dtype)`;
  assert.equal((await python(body, { wheels })).stdout, '[[0, 2, 4], [6, 8, 10]] int32\n');
});

test("each job has NumPy's settings, seed and further extensions afresh", async () => {
  const body = `
    import numpy as np
    if rank == 0:
        print(np.get_printoptions()['precision'], np.fft.fft([1, 1]).real.tolist(), np.linalg.det(np.eye(2)))
        print(np.random.rand(), file=sys.stderr)
    np.set_printoptions(precision=2)
    np.random.seed(1)`;
  const jobs = [];
  for (const _ of [1, 2, 3]) jobs.push(await python(body, { wheels }));
  for (const { stdout } of jobs) assert.equal(stdout, '8 [2.0, 0.0] 1.0\n');
  assert.equal(new Set(jobs.map(({ stderr }) => stderr)).size, jobs.length);
});
