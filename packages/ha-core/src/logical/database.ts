import pg from 'pg';
import type { Queryable } from '../connections/session.ts';
import { inLocalTransaction } from '../recovery/local-transaction.ts';
import { poll } from '../waiting/poll.ts';
import { databaseOf, oneRow, openServer } from './node-session.ts';
import type { LogicalNode } from './pair.ts';

const RENAME_TIMEOUT_MS = 20_000;
const KEPT_NAME_LENGTH = 40;

/** Keeps the node's database under another name, which it gives. It may hold rows that no other has. */
export async function setAside(node: LogicalNode, signal: AbortSignal): Promise<string> {
  const name = databaseOf(node);
  const now = new Date().toISOString().replaceAll(/\D/g, '').slice(0, 16);
  const kept = `${name.slice(0, KEPT_NAME_LENGTH)}_until_${now}`;
  using renaming = await openServer(node, signal);
  using ending = await openServer(node, signal);
  // The rename keeps new sessions out while it waits for the old ones, which services would reopen.
  let settled = false;
  await Promise.all([
    renaming
      .query(`ALTER DATABASE ${pg.escapeIdentifier(name)} RENAME TO ${pg.escapeIdentifier(kept)}`)
      .finally(() => (settled = true)),
    poll(RENAME_TIMEOUT_MS, async () => {
      await ending.query(
        'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1',
        [name],
      );
      return settled;
    }),
  ]);
  return kept;
}

/** Creates the node's database with the owner, encoding and locale of the one that `model` is in. */
export async function createLike(
  model: Queryable,
  node: LogicalNode,
  signal: AbortSignal,
): Promise<void> {
  // The column that names an ICU or built-in locale was renamed in 17, and rules are new in 16.
  const { statement } = await oneRow<{ statement: string }>(
    model,
    `SELECT format('CREATE DATABASE %I TEMPLATE template0 OWNER %I ENCODING %L LC_COLLATE %L LC_CTYPE %L %s',
       $1::text, pg_get_userbyid(datdba), pg_encoding_to_char(encoding), datcollate, datctype,
       CASE datlocprovider WHEN 'i' THEN format('LOCALE_PROVIDER icu ICU_LOCALE %L', locale)
           || coalesce(' ICU_RULES ' || quote_literal(to_jsonb(d) ->> 'daticurules'), '')
         WHEN 'b' THEN format('LOCALE_PROVIDER builtin BUILTIN_LOCALE %L', locale)
         ELSE 'LOCALE_PROVIDER libc' END) AS statement
     FROM pg_database d,
       LATERAL (SELECT coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale') AS locale) l
     WHERE datname = current_database()`,
    [databaseOf(node)],
  );
  using server = await openServer(node, signal);
  await server.query(statement);
}

/** What a dump of the schema leaves out: the database's owner, grants and settings. */
export async function copyProperties(from: Queryable, to: Queryable, name: string): Promise<void> {
  const { rows: grants } = await from.query<{ statement: string }>(
    `SELECT statement FROM pg_database, LATERAL (
       SELECT 1, format('ALTER DATABASE %I OWNER TO %I', $1::text, pg_get_userbyid(datdba))
       UNION ALL SELECT 2, format('REVOKE ALL ON DATABASE %I FROM PUBLIC', $1::text) WHERE datacl IS NOT NULL
       UNION ALL SELECT 3, format('GRANT %s ON DATABASE %I TO %s%s', privilege_type, $1::text,
         CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
         CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) FROM aclexplode(datacl)
     ) s (position, statement) WHERE datname = current_database() ORDER BY position`,
    [name],
  );
  const { rows: settings } = await from.query<{ target: string; key: string; value: string }>(
    `SELECT CASE setrole WHEN 0 THEN format('DATABASE %I', $1::text)
         ELSE format('ROLE %s IN DATABASE %I', setrole::regrole, $1::text) END AS target,
       option_name AS key, option_value AS value
     FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase, pg_options_to_table(setconfig)
     WHERE datname = current_database() AND option_name <> 'default_transaction_read_only'`,
    [name],
  );
  for (const { statement } of grants) await to.query(statement);
  for (const { target, key, value } of settings) {
    // Through the session, since lists and plain values are quoted differently.
    await inLocalTransaction(to, async () => {
      await to.query('SELECT set_config($1, $2, true)', [key, value]);
      await to.query(`ALTER ${target} SET ${pg.escapeIdentifier(key)} FROM CURRENT`);
    });
  }
}
