/** Tutti: MPI for the browser and Node. Importing this module has no side effects. */
export { type ErrorCode, TuttiError } from './error.ts';
export type { WasmProgram } from './guest/launch.ts';
export { type PerRank, perRank, shared } from './host/args.ts';
export type { AssetUrls, JobOptions, OutputOrigin, RunOptions, WorldOptions } from './host/options.ts';
export { createService } from './host/service.ts';
export type { CallOptions, RankFunctions, Service, ServiceOptions } from './host/service-types.ts';
export type { Job, JobResult, Program, RankFunction, RankModule, World } from './host/types.ts';
export { createWorld, run } from './host/world.ts';
export type { PythonProgram, PythonProgress } from './python/launch.ts';
export type * from './rank/types.ts';
export type * from './report.ts';
export type { RustModule, RustProgram } from './rust/program.ts';
export type * from './trace/types.ts';
