import { usageError } from '../command/failure.ts';
import { note } from '../terminal/output.ts';

export interface DatabaseOptions {
  readonly databaseUrl?: string;
}

/** The database to go to directly: the flag's, or with no admin set, the environment's. */
export async function databaseUrlOf({ databaseUrl }: DatabaseOptions): Promise<string | undefined> {
  const { PROBECTL_ADMIN_URL, PROBECTL_DATABASE_URL } = process.env;
  const url =
    databaseUrl ?? (PROBECTL_ADMIN_URL?.trim() ? undefined : PROBECTL_DATABASE_URL?.trim());
  if (!url) return undefined;
  if (!databaseUrl)
    note('Going straight to PROBECTL_DATABASE_URL, since PROBECTL_ADMIN_URL is not set.');
  try {
    (await import('@probectl/ha-core')).parseHostList(url);
    return url;
  } catch (error) {
    throw usageError(`The database URL ${(error as Error).message}.`);
  }
}
