/** `createService`. Its code is loaded on demand, so a page with no service does not download it. */
import type { RustModule } from '../rust/program.ts';
import { disposable } from './dispose.ts';
import type { RankFunctions, Service, ServiceOptions } from './service-types.ts';
import type { RankModule } from './types.ts';

/**
 * Starts ranks whose module exports an object of functions, and whose state lasts from call to call.
 *
 * ```ts
 * import type ranks from './ranks.ts';
 * const service = await createService<typeof ranks>({ worker }, { ranks: 4 });
 * await service.call('load', { image });
 * const { results } = await service.call('blur', { radius: 3 }, { signal });
 * ```
 */
export async function createService<Functions extends RankFunctions<keyof Functions> = RankFunctions>(
  program: RankModule<Functions> | RustModule,
  options: ServiceOptions = {},
): Promise<Service<Functions>> {
  const { ResidentRanks } = await import('./resident-ranks.ts');
  const module =
    'rust' in Object(program)
      ? await (await import('../rust/program.ts')).serviceModule(program as RustModule)
      : program;
  const service = new ResidentRanks(module, options);
  await service.start();
  return disposable(service) as unknown as Service<Functions>;
}
