import type { Queryable } from '../connections/session.ts';
import { FENCE_TABLE, isListedIn, NOT_REPLICATED, PUBLICATION, USER_TABLES } from './names.ts';
import type { Problem } from './pair.ts';

export interface Table {
  /** Quoted, with its schema. */
  readonly name: string;
  /** Each as `name type`. */
  readonly columns: readonly string[];
  /** Without a replica identity, publishing a table makes its updates and deletes fail. */
  readonly identified: boolean;
  readonly published: boolean;
  readonly staysBehind: boolean;
  /** On a standby. Null unless the subscription has it. */
  readonly copy: 'copying' | 'ready' | null;
  readonly bytes: number;
}

/** It takes no lock on them, so its size is as last vacuumed or analysed. */
export async function readTables(client: Queryable): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT format('%I.%I', n.nspname, c.relname) AS name,
       ARRAY(SELECT format('%I %s', attname, format_type(atttypid, atttypmod)) FROM pg_attribute
             WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) AS columns,
       c.relreplident = 'f' OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate
         AND CASE c.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END) AS identified,
       ${isListedIn(PUBLICATION)} AS published, ${isListedIn(NOT_REPLICATED)} AS "staysBehind",
       (SELECT CASE srsubstate WHEN 'r' THEN 'ready' ELSE 'copying' END
          FROM pg_subscription_rel WHERE srrelid = c.oid LIMIT 1) AS copy,
       c.relpages * current_setting('block_size')::float8 AS bytes
     FROM ${USER_TABLES} ORDER BY 1`,
  );
  return rows;
}

/** Where one of the primary's tables stands with the standby. */
export type Coverage =
  | { readonly kind: 'ready' | 'copying' | 'joinable' | 'missing' | 'unidentified' }
  | { readonly kind: 'differs'; readonly lacks: readonly string[] };

export type CoveredTable = Coverage & { readonly table: Table };

/** Every table that should reach the standby. That may have more columns, as it does in a migration. */
export function compareTables(
  onPrimary: readonly Table[],
  onStandby: readonly Table[],
): CoveredTable[] {
  const copies = new Map(onStandby.map((table) => [table.name, table]));
  const coverageOf = (table: Table): Coverage => {
    const copy = copies.get(table.name);
    if (!table.identified) return { kind: 'unidentified' };
    if (!copy) return { kind: 'missing' };
    const lacks = table.columns.filter((column) => !copy.columns.includes(column));
    if (lacks.length > 0) return { kind: 'differs', lacks };
    return { kind: (table.published && copy.copy) || 'joinable' };
  };
  return onPrimary
    .filter(({ staysBehind }) => !staysBehind)
    .map((table) => ({ ...coverageOf(table), table }));
}

/** The tables to publish now. The fence waits until the rest is copied. */
export function tablesToPublish(covered: readonly CoveredTable[]): string[] {
  const unfinished = covered.some(
    ({ kind, table }) => table.name !== FENCE_TABLE && (kind === 'copying' || kind === 'joinable'),
  );
  return covered
    .filter(({ kind, table }) => kind === 'joinable' && !table.published)
    .map(({ table }) => table.name)
    .filter((name) => name !== FENCE_TABLE || !unfinished);
}

export function lacksIdentity(name: string): Problem {
  return {
    check: 'replica_identity',
    problem: `${name} has no primary key or replica identity`,
    fix: `Give it a primary key, or run \`ALTER TABLE ${name} REPLICA IDENTITY FULL\`. To leave its rows behind, run \`ALTER PUBLICATION ${NOT_REPLICATED} ADD TABLE ${name}\`; before the first set-up, precede that with \`CREATE PUBLICATION ${NOT_REPLICATED} WITH (publish = '')\`.`,
  };
}

/** What an operator must mend. A table that is joining or being copied needs nobody. */
export function tableProblems(covered: readonly CoveredTable[], standby: string): Problem[] {
  return covered.flatMap((entry): Problem[] => {
    const { name } = entry.table;
    if (entry.kind === 'unidentified') return [lacksIdentity(name)];
    if (entry.kind === 'missing') {
      const fix = 'Run `logical setup`, which adds it.';
      return [{ check: 'table', problem: `${standby} has no table ${name}`, fix }];
    }
    if (entry.kind !== 'differs') return [];
    const problem = `${name} on ${standby} lacks ${entry.lacks.join(', ')}`;
    const fix = 'Make the same change there, after `SET default_transaction_read_only = off`.';
    return [{ check: 'columns', problem, fix }];
  });
}
