// One process for these, so that the compiler warms up once.
import './problems.js';
import './package-format.js';
import './scoring.js';
import './rules.js';
import './blame.js';
import './threads.js';
import './exercises.js';
import './repeats.js';
import './recursion.js';
import './builds.js';
import './folder.js';
