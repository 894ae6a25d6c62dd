/** `tutti-mpi/scale`: how a program scales on a model machine of up to 256 ranks. */
export { argumentsFor } from './arguments.ts';
export { scalingChart } from './chart.ts';
export { NETWORKS } from './options.ts';
export { scale } from './study.ts';
export type * from './types.ts';
