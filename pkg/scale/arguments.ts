/** Arguments that depend on the count of ranks, such as `{1000*ranks}`. */
import { TuttiError } from '../error.ts';

/** Braces around anything else are the program's own. */
const PLACEHOLDER = /\{([^{}"']*\branks\b[^{}"']*)\}/g;
const FACTORS: Record<string, (ranks: number) => number> = {
  ranks: (ranks) => ranks,
  'sqrt(ranks)': Math.sqrt,
  'cbrt(ranks)': Math.cbrt,
};

function evaluate(product: string, ranks: number): number {
  const factors = product.split('*').map((spaced) => {
    const factor = spaced.trim();
    if (/^\d+(\.\d+)?(e\d+)?$/.test(factor)) return Number(factor);
    if (Object.hasOwn(FACTORS, factor)) return FACTORS[factor]?.(ranks) as number;
    const known = Object.keys(FACTORS).join(', ');
    throw new TuttiError(
      'invalid-argument',
      `{${product}} must be a product of numbers and ${known}, as in {1000*ranks}`,
    );
  });
  return Math.round(factors.reduce((all, factor) => all * factor));
}

/**
 * Replaces each product between braces by its rounded value. Its factors are numbers, `ranks`, `sqrt(ranks)` and
 * `cbrt(ranks)`, as in `{64*sqrt(ranks)}`.
 */
export const argumentsFor = (args: readonly string[], ranks: number): string[] =>
  args.map((arg) => arg.replace(PLACEHOLDER, (_, product: string) => String(evaluate(product, ranks))));
