/**
 * Builds the package into dist/, and installs what it needs for that.
 *   --dev      compile the engine quickly: no LTO, no wasm-opt
 *   --no-wasm  keep the engine as it was last built
 */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { installPackages } from './build/packages.js';
import { execPackage, root } from './build/util.js';

const { values } = parseArgs({
  options: {
    // The variable reaches the builds that npm starts for the packaging tests.
    dev: { type: 'boolean', default: 'TUTTI_DEV' in process.env },
    'no-wasm': { type: 'boolean' },
  },
});

installPackages();

// Only now, since these need the packages.
const { buildWasm } = await import('./build/wasm.js');
const { buildCopyModule } = await import('./build/copy-module.js');
const { buildKit } = await import('./build/kit.js');
const { buildMpi4py } = await import('./build/mpi4py/index.js');
const { buildBinutils } = await import('./build/binutils.js');
const { bundle, inputs } = await import('./build/bundle.js');
const { writeNotices } = await import('./build/notices.js');
const { buildWww } = await import('./build/www.js');

if (!values['no-wasm']) buildWasm(values.dev ? 'dev' : 'release');
await buildCopyModule();
await buildKit();
await buildMpi4py();
buildBinutils();
await bundle(!values.dev);
execPackage('typescript', 'tsc', ['-p', 'pkg/tsconfig.json']);
cpSync(join(root, 'pkg/generated/engine.d.ts'), join(root, 'dist/types/generated/engine.d.ts'));
// Only now, since it reads the package's type declarations.
await buildWww();
writeNotices(inputs);
