/** Runs examples/pi.js, and builds no more than that takes: a quick engine, and the command without C or the judge. */
import { join } from 'node:path';
import { installPackages } from './build/packages.js';
import { exec } from './build/util.js';

const FOLDER = 'target/pi';

installPackages();

// Only now, since these need the packages.
const { buildWasm } = await import('./build/wasm.js');
const { buildCopyModule } = await import('./build/copy-module.js');
const { bundleCommand } = await import('./build/bundle.js');

buildWasm('dev');
await buildCopyModule();
await bundleCommand(FOLDER);
exec(process.execPath, [join(FOLDER, 'node/cli.js'), 'run', '-n', '4', 'examples/pi.js']);
