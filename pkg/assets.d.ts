/** The imports that scripts/build/bundle.js resolves. Import them with `import()`, so that they load on demand. */

/**
 * `script:../worker/entry.ts` bundles that file on its own and gives a URL for `spawn` or `import()`: a
 * blob in browsers and a `data:` URL on a bundled server, which need no help from the app's bundler, and a file in Node.
 */
declare module 'script:*' {
  const url: string;
  export default url;
}

/** `bytes:../generated/engine_bg.wasm` gives that file's bytes: embedded, or in plain Node read. */
declare module 'bytes:*' {
  export default function load(): Promise<Uint8Array<ArrayBuffer>>;
}

/** The `version` of package.json. */
declare const PACKAGE_VERSION: string;
declare const PACKAGE_DESCRIPTION: string;

/**
 * Whether this copy of `pkg/rank` has windows and intercommunicators. It is true in the judge and in the module
 * `script:../rank/native/api.ts`. Elsewhere the bundler drops their code, so that pages do not download it.
 */
declare const EXTENDED: boolean;

/** `source:./inside.ts` bundles that file into the text of a plain script. */
declare module 'source:*' {
  const text: string;
  export default text;
}

declare module '*.py' {
  const text: string;
  export default text;
}
