/** Installs the npm packages, unless they are there. It imports none itself. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exec, root } from './util.js';

export function installPackages() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const packages = Object.keys({ ...dependencies, ...devDependencies });
  if (!packages.every((name) => existsSync(join(root, 'node_modules', name)))) {
    const npm = process.env.npm_execpath;
    const install = ['install', '--ignore-scripts', '--include=dev'];
    if (npm) exec(process.execPath, [npm, ...install]);
    else exec('npm', install);
  }
}
