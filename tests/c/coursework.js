// `npm run test:coursework`: every program of coursework/, and again with --check, which must find nothing in it.
import { fileURLToPath } from 'node:url';
import { compareWithGcc, programsIn } from './differential.js';

const folder = fileURLToPath(new URL('coursework', import.meta.url));
const named = process.argv.slice(2);

for (const name of named.length > 0 ? named : programsIn(folder))
  compareWithGcc(folder, name, [[], ['--check']]);
