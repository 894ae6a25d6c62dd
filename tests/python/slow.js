// npm run test:python: all the tests of Python. TUTTI_TEST_IN and TUTTI_TEST_GREP choose among the portable ones.
import { exec } from '../../scripts/build/util.js';
import { fetchNumpy } from './numpy.js';

const suites = ['ranks.suite.js', 'failures.slow.js', 'numpy.slow.js'].map((name) => `tests/python/${name}`);
const programs = ['tests/harness/run-suites.js', 'tests/python/command.slow.js'];

fetchNumpy();
exec(process.execPath, ['--test', '--test-concurrency=1', '--test-reporter=spec', ...programs], {
  TUTTI_TEST_SUITES: JSON.stringify(suites),
});
