import { isAbsolute, relative } from 'node:path';
import { shellWord } from './text.ts';

/** A command line that reaches this stack when pasted into a shell in this folder. */
export function suggest(args: string, environment: NodeJS.ProcessEnv = process.env): string {
  const dir = environment['PROBECTL_DEV_DIR']?.trim();
  const command = shortPath(environment['PROBECTL_COMMAND'] ?? 'probectl');
  return `${dir ? `PROBECTL_DEV_DIR=${shellWord(dir)} ` : ''}${shellWord(command)} ${args}`;
}

/** `text`, with each command that it quotes, as in `probectl status`, in a form that can be pasted. */
export function pasteable(text: string, environment: NodeJS.ProcessEnv = process.env): string {
  return text.replaceAll('`probectl ', () => `\`${suggest('', environment)}`);
}

/** Relative if it lies under the current folder. */
export function shortPath(path: string): string {
  const inside = isAbsolute(path) ? relative('.', path) : path;
  return inside.startsWith('..') ? path : inside || '.';
}
