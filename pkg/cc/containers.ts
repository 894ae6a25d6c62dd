// What --check needs to know of pointers into C++'s containers, such as `v.data() + 4` or `&v[i]`. In the source's
// LLVM IR, before it is optimised, such a pointer is still the result of a call on the container.

const FUNCTION = /^define .*\{\n[\s\S]*?^\}$/gm;

/** Its last two arguments are a vector and a string. */
const BUFFER = /(@__tutti_buffer\(ptr[^,%@]*(%[\w.]+),.*), ptr[^,]* null, ptr[^,]* null\)/g;

/** A pointer that is made from another by an offset. */
const OFFSET = /^getelementptr .*?, ptr (%[\w.]+),/;

/** The mangled names of `data`, `c_str`, `operator[]`, `at`, `front` and `back`, and the object that is their `this`. */
const ACCESS =
  /^(?:call|invoke) [^@]*@_ZNK?St3__2(6vectorI(?!b)|12basic_stringIc)[\w$]*E(?:4data|5c_str|ix|2at|5front|4back)(?:B8\w{8})?E[vm]\(ptr[^,%@]*([%@][\w.$]+)[,)]/;

function tie(body: string): string {
  if (!body.includes('@__tutti_buffer(')) return body;
  const definitions = new Map(
    [...body.matchAll(/^ {2}(%[\w.]+) = (.*)/gm)].map(([, name, text]) => [name, text]),
  );
  const origin = (pointer: string): string => {
    const definition = definitions.get(pointer) ?? '';
    const base = OFFSET.exec(definition)?.[1];
    return base === undefined ? definition : origin(base);
  };
  return body.replace(BUFFER, (whole, start, pointer) => {
    const [, kind, container] = ACCESS.exec(origin(pointer)) ?? [];
    if (kind === undefined) return whole;
    return `${start}, ${kind.includes('vector') ? `ptr ${container}, ptr null` : `ptr null, ptr ${container}`})`;
  });
}

/** The macros of check.h see only a pointer. This fills in its container as an argument of `__tutti_buffer`. */
export function tieBuffersToContainers(ir: string): string {
  return ir.includes('@__tutti_buffer(') ? ir.replace(FUNCTION, tie) : ir;
}

/** A vector's `operator[]`: the result, the function, the vector and the index. */
const SUBSCRIPT =
  /^ {2}(%[\w.]+) = call [^@\n]*(@_ZNK?St3__26vectorI(?!b)[\w$]*EixB8\w{8}Em)\(ptr[^,%@]*([%@][\w.$]+), i64 (?:noundef )?([^)]+)\)/gm;

/** A vector begins with the pointer to its elements. */
const ELEMENT_ADDRESS = `
define internal ptr @tutti.element_address(ptr %subscript, ptr %vector, i64 %index) alwaysinline {
  %elements = load ptr, ptr %vector
  %none = icmp eq ptr %elements, null
  br i1 %none, label %empty, label %filled
empty:
  ret ptr null
filled:
  %element = call ptr %subscript(ptr %vector, i64 %index)
  ret ptr %element
}
`;

/** Whether a pointer is stored, or passed on as a pointer and not as a reference. */
const isKept = (body: string, pointer: string) =>
  new RegExp(String.raw`store ptr ${pointer},|(?:call|invoke) (?!void @llvm\.).*[( ]ptr ${pointer}[,)]`).test(
    body,
  );

/** `&v[0]` of an empty vector is null under g++, and is a usual buffer off the root. The null checks would stop at it. */
export function allowEmptyVectors(ir: string): string {
  const amended = ir.replace(FUNCTION, (body) =>
    body.replace(SUBSCRIPT, (whole, result, subscript, vector, index) =>
      isKept(body, result)
        ? `  ${result} = call ptr @tutti.element_address(ptr ${subscript}, ptr ${vector}, i64 ${index})`
        : whole,
    ),
  );
  return amended === ir ? ir : amended + ELEMENT_ADDRESS;
}
