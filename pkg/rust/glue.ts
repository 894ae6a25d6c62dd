/** Loads what wasm-pack has built: a wasm module, and its *glue* in JavaScript, whose form depends on `--target`. */
import { messageOf, TuttiError } from '../error.ts';
import { importUrl } from '../worker/load-url.ts';
import { read, withReadableUrls } from './files.ts';

type Module = Record<string, unknown>;

const initialised = new WeakMap<object, Promise<unknown>>();
/** By the URL of the glue. Like any module, each is loaded once in a worker. */
const loaded = new Map<string, Promise<Module>>();

/** Only the glue for `--target web` needs it, and ignores it if the program has done it. */
export function initialise(crate: object): Promise<unknown> | undefined {
  const { default: init, initSync } = crate as Module;
  if (!initSync || typeof init !== 'function') return undefined;
  if (!initialised.has(crate)) initialised.set(crate, withReadableUrls(init as () => Promise<unknown>));
  return initialised.get(crate);
}

async function bytesAt(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return await read(url);
  } catch (error) {
    throw new TuttiError('startup-failed', `could not load ${url}: ${messageOf(error)}`);
  }
}

/** The glue for `--target bundler` imports its wasm as a module, which few runtimes can. This does what a bundler would. */
async function link(wasm: URL, glue: URL): Promise<Module> {
  const [module, crate] = await Promise.all([
    bytesAt(wasm).then((bytes) => WebAssembly.compile(bytes)),
    importUrl(glue.href),
  ]);
  const imports: Record<string, Module> = {};
  for (const { module: name } of WebAssembly.Module.imports(module))
    imports[name] ??= await importUrl(name.startsWith('.') ? new URL(name, wasm).href : name);
  const { exports } = await WebAssembly.instantiate(module, imports as WebAssembly.Imports);
  (crate.__wbg_set_wasm as CallableFunction)(exports);
  (exports.__wbindgen_start as CallableFunction | undefined)?.();
  return crate;
}

async function load(url: URL): Promise<Module> {
  const text = new TextDecoder().decode(await bytesAt(url));
  const [, stem] = text.match(/^import \* as wasm from "(.+)\.wasm"/m) ?? [];
  return stem ? link(new URL(`${stem}.wasm`, url), new URL(`${stem}.js`, url)) : importUrl(url.href);
}

/** The exports of the glue at this URL, for any of the targets `bundler`, `web` and, in Node, `nodejs`. */
export function loadCrate(url: string): Promise<Module> {
  const crate = loaded.get(url) ?? load(new URL(url));
  loaded.set(url, crate);
  return crate;
}
