// The editor with each language's toolchain, and all of its tests in Firefox.
import { playground } from './driver.js';
import { keeping } from './editor/keeping.js';
import { languages } from './editor/languages.js';
import { projects } from './editor/projects.js';
import { running } from './editor/running.js';
import { speaking } from './editor/speaking.js';

playground(['chromium'], languages);
playground(['firefox'], (test) => {
  for (const tests of [running, keeping, speaking, projects, languages]) tests(test);
});
