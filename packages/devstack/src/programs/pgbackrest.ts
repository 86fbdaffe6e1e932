import { join } from 'node:path';
import { findProgram } from './find-program.ts';
import { unpackDebianPackages, type UnpackOptions } from './unpack-debian.ts';

export async function providePgbackrest(options: UnpackOptions): Promise<string> {
  const found = findProgram('pgbackrest');
  if (found) return found;
  const { binDir } = await unpackDebianPackages('pgbackrest', ['pgbackrest'], options);
  return join(binDir, 'pgbackrest');
}
