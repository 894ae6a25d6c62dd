// The editor. editor.slow.js has its slower tests, and runs all of them in Firefox.
import { playground } from './driver.js';
import { keeping } from './editor/keeping.js';
import { projects } from './editor/projects.js';
import { running } from './editor/running.js';
import { speaking } from './editor/speaking.js';

playground(['chromium'], (test) => {
  for (const tests of [running, keeping, speaking, projects]) tests(test);
});
