// Tutti against gcc: what programs depend on without knowing it, and a sample of `npm run test:coursework`.
import { fileURLToPath } from 'node:url';
import { compareWithGcc, programsIn } from './differential.js';

const [gcc, coursework] = ['gcc', 'coursework'].map((name) => fileURLToPath(new URL(name, import.meta.url)));

const SAMPLE = [
  'nbody.c',
  'matvec.c',
  'logbook.c',
  'omp_histogram.c',
  'pthread_store.c',
  'checked_input.cpp',
];

for (const name of programsIn(gcc)) compareWithGcc(gcc, name);
for (const name of SAMPLE) compareWithGcc(coursework, name);
