// Gives each variadic argument 8 bytes, as x86-64 does.
//
// Wasm packs them, so `printf("%d %d", sizeof x, n)` would print the size's upper half for `n`. Callers therefore widen
// each `int`, in LLVM's IR, and the library's `va_arg` steps to a multiple of 8. The library is compiled this way too.

/** Up to the first argument. The groups are the indentation and the fixed parameters. */
const VARIADIC_CALL =
  /^( +)(?:%\S+ = )?(?:\w*tail )?(?:call|invoke) [^"@\n]*?\(([^()\n]*)\.\.\.\) (?:[@%]"[^"]*"|[^("\n]+)\(.*/gm;
const INT = /^ ?i32 (?:(?:noundef|signext|zeroext) )*(.*)/;

/** The items of the list that starts at `start`, and where its closing parenthesis is. */
function itemsAt(line: string, start: number): { items: string[]; end: number } {
  const items = [];
  let [from, depth] = [start, 0];
  for (const { 0: token, index } of line.matchAll(/"[^"]*"|[,()[\]{}<>]/g)) {
    if (index < start) continue;
    if (depth === 0 && (token === ',' || token === ')')) {
      items.push(line.slice(from, index));
      from = index + 1;
      if (token === ')') break;
    } else if ('([{<'.includes(token)) depth++;
    else if (')]}>'.includes(token)) depth--;
  }
  return { items, end: from - 1 };
}

export function widenVarargs(ir: string): string {
  let widened = 0;
  return ir.replace(VARIADIC_CALL, (line, indent: string, fixed: string) => {
    const head = /^.*?\.\.\.\) (?:[@%]"[^"]*"|[^("]+)\(/.exec(line)?.[0] ?? '';
    const { items, end } = itemsAt(line, head.length);
    const firstVariadic = itemsAt(`${fixed})`, 0).items.length - 1;
    let before = '';
    const passed = items.map((item, index) => {
      const value = index >= firstVariadic && INT.exec(item)?.[1];
      if (!value) return item;
      const name = `%widened.${widened++}`;
      before += `${indent}${name} = zext i32 ${value} to i64\n`;
      return ` i64 ${name}`;
    });
    return before + head + passed.join(',') + line.slice(end);
  });
}
