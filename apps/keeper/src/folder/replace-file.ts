import { rename, writeFile } from 'node:fs/promises';

/** Writes a file that only its owner may read. A reader finds the old text or the new, whole. */
export async function replaceFile(
  path: string,
  text: string,
  { flush = true } = {},
): Promise<void> {
  await writeFile(`${path}.tmp`, text, { mode: 0o600, flush });
  await rename(`${path}.tmp`, path);
}
