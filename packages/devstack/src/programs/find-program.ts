import { accessSync, constants, globSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { toolsFolder } from './tools-folder.ts';

/** An ordinary user's PATH often lacks these. */
const USUAL_FOLDERS = ['/usr/local/sbin', '/usr/sbin', '/opt/homebrew/bin', '/usr/local/bin'];

/** Where to look for programs: PATH, the system's usual places, then what set-up unpacked. */
export function programFolders(): string[] {
  const tools = toolsFolder();
  return [
    ...(process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder)),
    ...USUAL_FOLDERS,
    ...globSync('*/bin', { cwd: tools }).map((folder) => join(tools, folder)),
  ];
}

export function findProgram(name: string): string | undefined {
  return programFolders()
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
