/** Where the site keeps Python, and workers in which it stays started. */
import { createWorld, type PythonProgram, type World } from 'tutti-mpi';

const wheelsUrl = new URL('wheels/', location.href);
let hasWheels: boolean | undefined;

/** A site has packages such as NumPy only if its host gave it some. */
export async function pythonPlaces(): Promise<Pick<PythonProgram, 'pyodideUrl' | 'wheels'>> {
  hasWheels ??= (await fetch(wheelsUrl, { method: 'HEAD' })).ok;
  return { pyodideUrl: new URL('pyodide/', location.href), wheels: hasWheels ? wheelsUrl : undefined };
}

/** Starting Python takes each rank seconds, which a world spends once. */
export class WarmWorld {
  #kept: { ranks: number; world: Promise<World> } | undefined;

  /** The last one, if it has this many ranks. */
  async of(ranks: number): Promise<World> {
    if (this.#kept?.ranks !== ranks) this.close();
    this.#kept ??= { ranks, world: createWorld({ ranks }) };
    const kept = this.#kept;
    return kept.world.catch((error) => {
      if (this.#kept === kept) this.#kept = undefined;
      throw error;
    });
  }

  close(): void {
    // A failure to start has gone to whoever asked.
    this.#kept?.world.then((world) => world.close()).catch(() => {});
    this.#kept = undefined;
  }
}
