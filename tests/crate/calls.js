/** The functions of cases/src/calls.rs, which check their own results. */
export const CALLS = [
  'messages',
  'requests',
  'collectives',
  'reductions',
  'closures',
  'layouts',
  'communicators',
];
