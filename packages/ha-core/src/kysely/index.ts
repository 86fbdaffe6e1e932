import {
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type KyselyPlugin,
  type QueryResult,
} from 'kysely';
import type { Transaction } from '../transactions/transaction.ts';

/** Kysely's query builder over a transaction from `shard.write` or `shard.read`. */
export function kyselyOn<Database>(tx: Transaction, plugins?: KyselyPlugin[]): Kysely<Database> {
  return new Kysely<Database>({
    plugins,
    dialect: {
      createDriver: () => driverOn(tx),
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
}

/** Kysely never holds the connection, so it can neither leak it nor commit behind the fence. */
function driverOn(tx: Transaction): Driver {
  const connection: DatabaseConnection = {
    async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
      const { rows, rowCount, command } = await tx.query(sql, [...parameters]);
      const counted = command !== 'SELECT' && typeof rowCount === 'number';
      return { rows: rows as Row[], numAffectedRows: counted ? BigInt(rowCount) : undefined };
    },
    streamQuery() {
      throw new Error('A transaction has a deadline, so it cannot stream. Read in pages.');
    },
  };
  const nothing = async (): Promise<void> => {};
  const refuse = (): Promise<never> =>
    Promise.reject(new Error('This is already a transaction, which ha-core begins and ends.'));
  return {
    init: nothing,
    acquireConnection: async () => connection,
    beginTransaction: refuse,
    commitTransaction: refuse,
    rollbackTransaction: refuse,
    releaseConnection: nothing,
    destroy: nothing,
  };
}
