import { parseHostList, type Endpoint } from '../connections/host-list.ts';
import { Session, type Queryable } from '../connections/session.ts';
import { sqlState } from '../connections/sql-state.ts';
import { within } from '../waiting/deadline.ts';
import { APPLICATION_NAME } from './names.ts';
import type { LogicalNode } from './pair.ts';

export const CONNECT_TIMEOUT_MS = 5_000;
const NO_SUCH_DATABASE = '3D000';

/** A caller that vanishes with its region must not keep its locks on the node that survives. */
const SETTINGS = Object.entries({
  default_transaction_read_only: 'off',
  synchronous_commit: 'local',
  statement_timeout: '0',
  lock_timeout: '10s',
  idle_in_transaction_session_timeout: '10s',
  idle_session_timeout: '10min',
  tcp_keepalives_idle: '10',
  tcp_keepalives_interval: '5',
  tcp_keepalives_count: '3',
})
  .map(([name, value]) => `-c ${name}=${value}`)
  .join(' ');

/** It is new in 17, and an older server would refuse a login that named it. */
const NO_TRANSACTION_TIMEOUT = `SELECT set_config('transaction_timeout', '0', false)
  WHERE current_setting('transaction_timeout', true) IS NOT NULL`;

/** An unfenced session whose every query ends with the signal that it was opened under. */
export interface NodeSession extends Queryable, Disposable {}

export function endpointOf(url: string): Endpoint {
  const [endpoint, another] = parseHostList(url);
  if (!endpoint?.config.database || another)
    throw new TypeError('must name one host and a database');
  return endpoint;
}

export function databaseOf(node: LogicalNode): string {
  return endpointOf(node.url).config.database ?? '';
}

/** The URL and its password apart, since libpq reads an `@` or a `%` in one otherwise than we do. */
export function splitPassword(text: string): { url: URL; password: string | undefined } {
  const { password } = endpointOf(text).config;
  const url = new URL(text);
  url.password = '';
  if (url.searchParams.has('password')) url.searchParams.delete('password');
  return { url, password: typeof password === 'string' ? password : undefined };
}

export function isMissingDatabase(error: unknown): boolean {
  return sqlState(error) === NO_SUCH_DATABASE;
}

export async function openNode(
  node: LogicalNode,
  signal: AbortSignal,
  database = databaseOf(node),
): Promise<NodeSession> {
  const endpoint = endpointOf(node.url);
  const options = `${endpoint.config.options ?? ''} ${SETTINGS}`;
  const config = { ...endpoint.config, database, options, application_name: APPLICATION_NAME };
  const session = await within(CONNECT_TIMEOUT_MS, signal, async (opening) => {
    const opened = await Session.open({ ...endpoint, config }, opening);
    await opened
      .during(opening, () => opened.query(NO_TRANSACTION_TIMEOUT))
      .catch((error: unknown) => {
        opened.destroy(error);
        throw error;
      });
    return opened;
  });
  return {
    query: (text, values) => session.during(signal, () => session.query(text, values)),
    [Symbol.dispose]: () => session.close(),
  };
}

/** A session on the node's server, outside the shard's database, which may not exist. */
export function openServer(node: LogicalNode, signal: AbortSignal): Promise<NodeSession> {
  return openNode(node, signal, 'postgres').catch((error: unknown) => {
    if (!isMissingDatabase(error)) throw error;
    return openNode(node, signal, 'template1');
  });
}

/** The row of a query that always gives one. */
export async function oneRow<Row extends object>(
  client: Queryable,
  text: string,
  values?: unknown[],
): Promise<Row> {
  const [row] = (await client.query<Row>(text, values)).rows;
  if (!row) throw new Error('A query gave no row.');
  return row;
}
