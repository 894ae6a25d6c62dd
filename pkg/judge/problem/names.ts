/** What the path of a file says about it. */
import { languageOf } from '../../cc/arguments.ts';
import type { TextFiles } from '../types.ts';

export const isHeader = (name: string): boolean => /\.(h|hh|hpp|hxx|inc)$/.test(name);
export const isScript = (name: string): boolean => /\.m?js$/i.test(name);
export const isSource = (name: string): boolean => (languageOf(name) ?? 'linker') !== 'linker';

/** The module that starts a program: the only one, or the one with this name. */
export function startModuleOf(modules: TextFiles, stem: string): string | undefined {
  const names = Object.keys(modules);
  return names.length === 1 ? names[0] : names.find((name) => name.replace(/\.m?js$/i, '') === stem);
}

/** Whether `path` is `folder`, or lies beneath it. Every path is within the empty one. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);

/** The folders above a path, from the empty one down. */
export const foldersOf = (path: string): string[] =>
  path.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/'));

/** Orders paths by their parts, so that a folder's contents stay together. */
export function byParts(a: string, b: string): number {
  const [first, second] = [a.replaceAll('/', '\0'), b.replaceAll('/', '\0')];
  return Number(first > second) - Number(first < second);
}

/** Whether judging could read this file of a problem. The others may be large, and need not be loaded. */
export function isNeeded(path: string): boolean {
  if (/^(data\/.*\.files|include|output_validators?)\//.test(path)) return true;
  return !/^submissions\/|\.(pdf|png|jpe?g|zip)$/.test(path);
}
