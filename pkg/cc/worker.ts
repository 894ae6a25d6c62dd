// The compiler's thread. It loads the toolchain for its first build and keeps it warm for the rest.

import { messageOf } from '../error.ts';
import { MemoryFiles } from '../guest/files/memory.ts';
import { parent } from '../platform.ts';
import { build } from './driver.ts';
import { INSTALL_CLANG, type Reply, type Request, type Result } from './protocol.ts';
import { download, openDisk } from './storage.ts';
import { Toolchain } from './toolchain.ts';

/** A server that compresses the file does not tell its size. */
const CLANG_BYTES = 74_467_624;

const port = parent<Reply, Request>();
let toolchain: Toolchain | undefined;

async function load({ clang, memoryBytes }: Request): Promise<Toolchain> {
  let loaded = 0;
  const report = () =>
    port?.post({ progress: { phase: 'load', loaded, total: Math.max(loaded, CLANG_BYTES) } });
  const percent = () => Math.floor((100 * loaded) / CLANG_BYTES);
  const onBytes = (count: number) => {
    const before = percent();
    loaded += count;
    if (percent() > before) report();
  };
  report();
  try {
    const [llvm, ...tars] = await Promise.all([
      download(clang, onBytes),
      import('bytes:../generated/library.tar').then((library) => library.default()),
      import('bytes:../generated/kit.tar').then((kit) => kit.default()),
    ]);
    return await Toolchain.load(llvm, ...tars, memoryBytes);
  } catch (error) {
    const cure = `run \`${INSTALL_CLANG}\`, serve that package's gen folder and give its URL as clangUrl`;
    throw new Error(`the C compiler did not load (${messageOf(error)}); ${cure}`);
  }
}

async function serve(request: Request): Promise<Result> {
  toolchain ??= await load(request);
  const { place, args } = request;
  const { files, cwd, ...record } =
    'cwd' in place ? openDisk(place.cwd) : { files: new MemoryFiles(place.files), cwd: '/' };
  const built = await build(toolchain, args, files, cwd, (file) =>
    port?.post({ progress: file === undefined ? { phase: 'link' } : { phase: 'compile', file } }),
  );
  return { ...built, ...record, ...(files instanceof MemoryFiles && { written: files.written() }) };
}

port?.onMessage((request) =>
  serve(request).then(
    (result) => port.post({ result }),
    (error) => port.post({ failure: messageOf(error) }),
  ),
);
