// Finds the wheels that the user has chosen, and unpacks them with mpi4py's into memory that the ranks share.

import { type Unzipped, unzipSync } from 'fflate';
import { messageOf, TuttiError } from '../error.ts';
import { resolvePath } from '../guest/files/system.ts';
import type { Downloads } from './download.ts';
import { addressOf, localWheels } from './environment.ts';
import { downloadCommand, EXTENSION, type Packages, WHEEL_PLATFORM } from './protocol.ts';

interface Wheel {
  name: string;
  key: string;
  read(): Uint8Array | Promise<Uint8Array>;
}

const MAX_UNPACKED_BYTES = 2 ** 30;
/** A project, its version, perhaps a build number, two tags for the interpreter, and the platforms. */
const WHEEL_NAME = /^([^-]+)-[^-]+(?:-\d[^-]*)?-[^-]+-[^-]+-([^-]+)\.whl$/i;
const PLATFORMS = ['any', WHEEL_PLATFORM, WHEEL_PLATFORM.replace('pyemscripten', 'pyodide')];
const LINK = /href\s*=\s*["']?([^"'\s>#?]+\.whl)/gi;
/** Where a wheel may keep modules, besides at its top. */
const DATA_FOLDER = /^[^/]+\.data\/(purelib|platlib)\//;
const NO_LISTING = ". If the server lists no folders, give each wheel's own address";

const invalid = (message: string) => new TuttiError('invalid-argument', `wheels: ${message}`);

/** An address is that of a wheel, or of a page that links to some, as for pip's `--find-links`. */
async function wheelsAt(place: URL, downloads: Downloads): Promise<Wheel[]> {
  const remote = (url: URL): Wheel => ({
    name: decodeURIComponent(url.pathname.slice(url.pathname.lastIndexOf('/') + 1)),
    key: url.href,
    read: async () => (await downloads.fetch(url)).bytes,
  });
  const local = localWheels(place);
  if (local) return local;
  if (/\.whl$/i.test(place.pathname)) return [remote(place)];
  const page = await downloads.fetch(place, NO_LISTING);
  const links = [...new TextDecoder().decode(page.bytes).matchAll(LINK)];
  if (links.length === 0) throw invalid(`the page at ${place} links to no .whl file${NO_LISTING}`);
  return links.map(([, link = '']) => remote(new URL(link, page.url)));
}

function checkNames(wheels: Wheel[]): void {
  const seen = new Map([['mpi4py', 'the mpi4py that Tutti brings']]);
  for (const { name } of wheels) {
    const [, given, platforms = ''] = WHEEL_NAME.exec(name) ?? [];
    if (!given) throw invalid(`${name} is not named as a wheel is; keep the name that pip gave it`);
    const project = given.toLowerCase().replace(/[_.]+/g, '-');
    if (seen.has(project))
      throw invalid(`${name} clashes with ${seen.get(project)}; keep one of each package`);
    if (!platforms.split('.').some((platform) => PLATFORMS.includes(platform)))
      throw invalid(`${name} was built for another platform; replace it with: ${downloadCommand(project)}`);
    seen.set(project, name);
  }
}

async function unpack(wheels: Wheel[], id: number): Promise<Packages> {
  let bytes = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    bytes += originalSize;
    if (bytes > MAX_UNPACKED_BYTES) throw new Error('together the wheels hold more than 1 GiB');
    return !name.endsWith('/');
  };
  const unzip = async ({ name, read }: Wheel): Promise<Unzipped> => {
    const archive = await read();
    try {
      return unzipSync(archive, { filter });
    } catch (error) {
      throw invalid(`cannot unpack ${name}: ${messageOf(error)}`);
    }
  };
  const contents = (await Promise.all(wheels.map(unzip))).flatMap((each) => Object.entries(each));
  const data = new SharedArrayBuffer(contents.reduce((sum, [, { length }]) => sum + length, 0));
  let end = 0;
  const files = contents.map(([name, content]): Packages['files'][number] => {
    new Uint8Array(data).set(content, end);
    end += content.length;
    return [resolvePath('/', name.replace(DATA_FOLDER, '')).slice(1), end - content.length, content.length];
  });
  const [, extension] = contents.find(([name]) => name === EXTENSION) as [string, Uint8Array<ArrayBuffer>];
  return { id, data, files, extension: await WebAssembly.compile(extension) };
}

const MPI4PY: Wheel = {
  name: 'mpi4py',
  key: 'mpi4py',
  read: async () => (await import('bytes:../generated/mpi4py.whl')).default(),
};

/** Workers keep their interpreter for as long as jobs come with the same `id`. */
const ids = new Map<string, number>();
/** Only the latest, since they may be large. */
let latest: Packages | undefined;

export async function loadPackages(places: (string | URL)[], downloads: Downloads): Promise<Packages> {
  const found = await Promise.all(
    places.map(async (place) => {
      const wheels = await wheelsAt(addressOf(place), downloads);
      if (wheels.length === 0) throw invalid(`there is no .whl file in ${place}`);
      return wheels;
    }),
  );
  const wheels = [...new Map(found.flat().map((wheel) => [wheel.key, wheel])).values()];
  checkNames(wheels);
  const key = wheels.map(({ key }) => key).join('\n');
  const id = ids.get(key) ?? ids.size;
  ids.set(key, id);
  if (latest?.id !== id) latest = await unpack([MPI4PY, ...wheels], id);
  return latest;
}
