// Lets a running sum stay in a register, though its address is later passed to a reduction.
//
// Clang keeps such a variable in memory whenever it cannot tell that no store to an array changes it, as beside two
// arrays whose pointers swap. So the call gets a copy, in LLVM's IR, and the variable's own address is never taken.

/** A reduction of one element of a predefined type. The groups are what precedes its buffers, these, and the rest. */
const REDUCTION =
  /^( {2}(?:%\S+ = )?(call|invoke) [^@\n]*@MPI_(Allreduce|Reduce|Scan|Exscan)\()([^,\n]+), ([^,\n]+)(, i32 1, ptr inttoptr .*)$/gm;

/** mpi.h says that the call keeps no pointer to it, unless the program defines the call itself. */
const VARIABLE = /captures\(none\) (%[\w.]+)$/;
const IN_PLACE = / inttoptr /;
const CONSTANT = / (null|@[\w.]+)$/;

/** `body` is one function. */
function passCopies(body: string): string {
  const copies = new Map<string, string>();
  const declaration = (name: string) => `\n  ${name} = alloca `;
  const typeOf = (name: string) =>
    /^(double|float|i32|i64), align/.exec(body.split(declaration(name), 2)[1] ?? '')?.[1];
  let moves = 0;

  const amended = body.replace(REDUCTION, (line, head, how, call, send, recv, rest) => {
    // What follows an `invoke` lies in another block, so only a `call` can have its result copied back.
    const inPlace = IN_PLACE.test(send) && call === 'Allreduce' && how === 'call';
    const name = VARIABLE.exec(inPlace ? recv : send)?.[1];
    const type = name && typeOf(name);
    // One variable for both buffers is an error, which the call must see, also where a pointer hides it.
    const other = VARIABLE.exec(recv)?.[1];
    const areApart =
      inPlace || CONSTANT.test(recv) || (other !== name && body.includes(declaration(other ?? '')));
    if (!type || !areApart) return line;
    const copy = `%tutti-copy.${name.slice(1)}`;
    copies.set(name, `\n  ${copy} = alloca ${type}`);
    const move = (from: string, to: string) => {
      const value = `%tutti-copied.${moves++}`;
      return [`  ${value} = load ${type}, ptr ${from}`, `  store ${type} ${value}, ptr ${to}`];
    };
    const withCopy = (buffer: string) => buffer.slice(0, -name.length) + copy;
    return [
      ...move(name, copy),
      head + (inPlace ? `${send}, ${withCopy(recv)}` : `${withCopy(send)}, ${recv}`) + rest,
      ...(inPlace ? move(copy, name) : []),
    ].join('\n');
  });
  return [...copies].reduce(
    (text, [name, copy]) => text.replace(declaration(name), (found) => copy + found),
    amended,
  );
}

export const keepSumsInRegisters = (ir: string): string =>
  ir
    .split(/^(?=define )/m)
    .map(passCopies)
    .join('');
