import { join, resolve } from 'node:path';

/** Where set-up unpacks programs: `.tools` at the top of the checkout, or `PROBECTL_TOOLS_DIR`. */
export function toolsFolder(): string {
  return resolve(process.env.PROBECTL_TOOLS_DIR || join(import.meta.dirname, '../../../../.tools'));
}
