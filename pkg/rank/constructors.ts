/** `mpi.types`: the predefined types, and constructors that check their arguments and leave the rest to the engine. */
import { Basic } from '../interface.ts';
import { show } from '../values/kinds.ts';
import type { Backend } from './backend.ts';
import * as codecs from './codecs.ts';
import {
  type ArrayOf,
  type Char,
  type Codec,
  Datatype,
  datatype,
  HandleCache,
  type TypeTree,
} from './datatype.ts';
import { enter, integer, integers, invalid, options } from './errors.ts';

/** A list of integers, which may be a typed array. */
export type Integers = ArrayLike<number>;

/** Whether the last index varies fastest, as in C and JavaScript, or the first. */
export type Order = 'c' | 'fortran';

/** A value and where it was found, for `minloc` and `maxloc`. */
export interface Located<T = number> {
  value: T;
  index: number;
}

/**
 * The predefined types, and the constructors of MPI with its arguments, order and units. Strides and
 * displacements count extents of `old`, except in `struct` and the `h` forms, where they are bytes.
 */
export interface Types {
  readonly i8: Datatype<number>;
  readonly u8: Datatype<number>;
  readonly i16: Datatype<number>;
  readonly u16: Datatype<number>;
  readonly i32: Datatype<number>;
  readonly u32: Datatype<number>;
  readonly i64: Datatype<bigint>;
  readonly u64: Datatype<bigint>;
  readonly f32: Datatype<number>;
  readonly f64: Datatype<number>;
  /** A byte of text. `char[n]` reads and writes a string, as UTF-8. */
  readonly char: Datatype<Char>;
  /** One byte, for the logical operations. */
  readonly bool: Datatype<boolean>;
  /** An uninterpreted byte, for the bitwise operations. */
  readonly byte: Datatype<number>;
  /** `{ value: type, index: i32 }` with C's layout, for `minloc` and `maxloc`. `type` is one of i8 to f64. */
  pair<T>(type: Datatype<T>): Datatype<Located<T>>;
  /** `count` items, one after the other. */
  contiguous<T>(count: number, old: Datatype<T>): Datatype<ArrayOf<T>>;
  /** `count` blocks of `blocklength` items, which start `stride` items apart. */
  vector(count: number, blocklength: number, stride: number, old: Datatype): Datatype;
  /** Like `vector`, with the stride in bytes. */
  hvector(count: number, blocklength: number, stride: number, old: Datatype): Datatype;
  /** Blocks with their own lengths and displacements. */
  indexed(blocklengths: Integers, displs: Integers, old: Datatype): Datatype;
  /** Like `indexed`, with displacements in bytes. */
  hindexed(blocklengths: Integers, displs: Integers, old: Datatype): Datatype;
  /** Blocks of one length, with their own displacements. */
  indexedBlock(blocklength: number, displs: Integers, old: Datatype): Datatype;
  /** Like `indexedBlock`, with displacements in bytes. */
  hindexedBlock(blocklength: number, displs: Integers, old: Datatype): Datatype;
  /** Blocks with their own lengths, displacements in bytes, and types. */
  struct(blocklengths: Integers, displs: Integers, types: readonly Datatype[]): Datatype;
  /** A box within an array of several dimensions. Its extent is that of the whole array. */
  subarray(
    box: { sizes: Integers; subsizes: Integers; starts: Integers; order?: Order },
    old: Datatype,
  ): Datatype;
  /**
   * The share of `rank` in an array of `gsizes` that is distributed over a grid of `psizes` ranks, `size` in all.
   * `dargs` are block lengths, where 0 or none asks for the default.
   */
  darray(
    share: {
      size: number;
      rank: number;
      gsizes: Integers;
      distribs: readonly ('block' | 'cyclic' | 'none')[];
      dargs?: Integers;
      psizes: Integers;
      order?: Order;
    },
    old: Datatype,
  ): Datatype;
  /** The same data with other bounds, in bytes. The extent says where the next item, or the next rank's part, starts. */
  resized(old: Datatype, lb: number, extent: number): Datatype;
  /** A copy. */
  dup<T>(old: Datatype<T>): Datatype<T>;
  /**
   * A struct with C's layout, whose items are read and written as objects.
   *
   * @example
   * const Hero = record({ name: char[25], life: f64, damage: i32 });
   * const bytes = new ArrayBuffer(Hero.extent);
   * Hero.write(bytes, { name: 'Siegfried', life: 100, damage: 9 });
   * comm.bcastInto(mpi.view(bytes, Hero), 0);
   */
  record<F extends Record<string, Datatype | undefined>>(
    fields: F,
  ): Datatype<{ [K in keyof F]: NonNullable<F[K]> extends Datatype<infer T> ? T : never }>;
}

/** Each predefined type's handle, and how its values are stored. */
const predefined = {
  i8: [Basic.i8, 'Int8'],
  u8: [Basic.u8, 'Uint8'],
  i16: [Basic.i16, 'Int16'],
  u16: [Basic.u16, 'Uint16'],
  i32: [Basic.i32, 'Int32'],
  u32: [Basic.u32, 'Uint32'],
  i64: [Basic.i64, 'BigInt64'],
  u64: [Basic.u64, 'BigUint64'],
  f32: [Basic.f32, 'Float32'],
  f64: [Basic.f64, 'Float64'],
  char: [Basic.char, 'Uint8'],
  bool: [Basic.bool, undefined],
  byte: [Basic.byte, 'Uint8'],
} as const;

const count = (value: unknown, name: string) => integer(value, name, 0);
const counts = (value: unknown, name: string) => integers(value, name, 0);

function choice(...choices: string[]) {
  return (value: unknown, name: string) => {
    if (choices.includes(value as string)) return value as string;
    throw invalid(`${name} must be one of ${choices.map(show).join(', ')}, but is ${show(value)}.`);
  };
}

function each<T>(check: (value: unknown, name: string) => T) {
  return (values: unknown, name: string) => {
    if (!Array.isArray(values)) throw invalid(`${name} must be an array, but is ${show(values)}.`);
    return Array.from(values, (value, i) => check(value, `${name}[${i}]`));
  };
}

/** The check of each argument, by its name. */
const checks = {
  ...{ count, blocklength: count, size: count, rank: count, stride: integer, lb: integer, extent: integer },
  ...{ blocklengths: counts, displs: integers, sizes: counts, subsizes: counts, starts: counts },
  ...{ gsizes: counts, dargs: counts, psizes: counts },
  distribs: each(choice('block', 'cyclic', 'none')),
  order: choice('c', 'fortran'),
};

type Args = { [K in keyof typeof checks]?: unknown };

function checked(given: Args): TypeTree['args'] {
  const entries = Object.entries(given).map(
    ([name, value]) => [name, checks[name as keyof Args](value, name)] as const,
  );
  const lists = entries.filter((entry): entry is [string, number[]] => Array.isArray(entry[1]));
  if (lists.some(([, list]) => list.length !== lists[0]?.[1].length)) {
    throw invalid(
      `the lists must be equally long, but ${lists.map(([n, list]) => `${n} has ${list.length}`).join(', ')}.`,
    );
  }
  return Object.fromEntries(entries);
}

export function createTypes(backend: Backend): Types {
  const cache = new HandleCache(backend);
  const create = (kind: string, args: TypeTree['args']) => (types: number[]) =>
    backend.command('createType', { kind, args, types });

  function derive(
    kind: string,
    given: Args,
    old: unknown,
    codec?: (old: Datatype) => Codec<unknown> | undefined,
  ) {
    enter(kind);
    const args = checked(given);
    const children = kind === 'struct' ? each(datatype)(old, 'types') : [datatype(old, 'the old type')];
    return new Datatype(
      cache,
      { kind, args, children, create: create(kind, args) },
      codec?.(old as Datatype),
      contiguous,
    );
  }

  function contiguous(count: number, old: Datatype): Datatype {
    return derive('contiguous', { count }, old, ({ handle, codec, extent }) =>
      handle === Basic.char ? codecs.text(count) : codec && codecs.list(count, codec, extent),
    );
  }

  function layOut(fields: Record<string, unknown>) {
    return codecs.record(
      Object.entries(fields).map(([name, field]) => {
        const { codec, extent } = datatype(field, `the field ${name}`);
        if (codec) return { name, codec, extent };
        throw invalid(
          `the field ${name} is a ${field}. Fields are predefined types, pairs, records and arrays of those.`,
        );
      }),
    );
  }

  const types = {
    contiguous,
    pair: (value) => derive('pair', {}, value, () => layOut({ value, index: (types as Types).i32 })),
    vector: (count, blocklength, stride, old) => derive('vector', { count, blocklength, stride }, old),
    hvector: (count, blocklength, stride, old) => derive('hvector', { count, blocklength, stride }, old),
    indexed: (blocklengths, displs, old) => derive('indexed', { blocklengths, displs }, old),
    hindexed: (blocklengths, displs, old) => derive('hindexed', { blocklengths, displs }, old),
    indexedBlock: (blocklength, displs, old) => derive('indexedBlock', { blocklength, displs }, old),
    hindexedBlock: (blocklength, displs, old) => derive('hindexedBlock', { blocklength, displs }, old),
    struct: (blocklengths, displs, types) => derive('struct', { blocklengths, displs }, types),
    resized: (old, lb, extent) => derive('resized', { lb, extent }, old),
    dup: (old) => derive('dup', {}, old, ({ codec }) => codec),
    subarray(box, old) {
      enter('subarray');
      const { sizes, subsizes, starts, order = 'c' } = options(box, 'sizes', 'subsizes', 'starts', 'order');
      return derive('subarray', { sizes, subsizes, starts, order }, old);
    },
    darray(share, old) {
      enter('darray');
      options(share, 'size', 'rank', 'gsizes', 'distribs', 'dargs', 'psizes', 'order');
      const { size, rank, gsizes, distribs, psizes, order = 'c' } = share;
      const dargs = share.dargs ?? counts(gsizes, 'gsizes').fill(0);
      return derive('darray', { size, rank, gsizes, distribs, dargs, psizes, order }, old);
    },
    record(fields) {
      enter('record');
      if (typeof fields !== 'object' || fields === null)
        throw invalid(`expected named fields, but got ${show(fields)}.`);
      const codec = layOut(fields);
      const struct = checked({ blocklengths: codec.offsets.map(() => 1), displs: codec.offsets });
      const args = { names: Object.keys(fields), displs: codec.offsets };
      const children = Object.values(fields) as Datatype[];
      return new Datatype(
        cache,
        { kind: 'record', args, children, create: create('struct', struct) },
        codec,
        contiguous,
      );
    },
  } as Types;

  for (const [kind, [type, accessor]] of Object.entries(predefined)) {
    const recipe = {
      kind,
      args: {},
      children: [],
      create: () => backend.command('predefinedType', { type }),
    };
    const codec: Codec<unknown> = accessor ? codecs.scalar(accessor) : codecs.boolean;
    Object.assign(types, { [kind]: new Datatype(cache, recipe, codec, contiguous) });
  }
  return types;
}
