import { Link, ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import pg from 'pg';
import { Cluster, installFence } from './index.ts';

const cleanups = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Runs after the test, before the clean-ups registered earlier. */
export const afterTest = (cleanup) => void cleanups.push(cleanup);

/** A server for one test. */
export async function startServer(settings?) {
  const server = await ScratchPostgres.start({ settings });
  afterTest(() => server.stop());
  return server;
}

export async function startStandby(primary, name, options = {}) {
  const standby = await primary.standby({ name, ...options });
  afterTest(() => standby.stop());
  return standby;
}

export async function openLink(server) {
  const link = await Link.open({ port: server.port });
  afterTest(() => link.close());
  return link;
}

export async function connect(url) {
  const client = new pg.Client(url);
  client.on('error', () => {});
  await client.connect();
  afterTest(() => client.connection.stream.destroy());
  return client;
}

let databases = 0;

/** A fenced database with a table of notes, which the unprivileged role `app` may write. */
export async function createShard(server, { shard = 'main', managed = true, database = '' } = {}) {
  database ||= `shard_${++databases}`;
  await server.query(`DO $$ BEGIN
    CREATE ROLE app LOGIN PASSWORD 'app' IN ROLE pg_monitor;
    EXCEPTION WHEN duplicate_object THEN END $$`);
  await server.query(`CREATE DATABASE ${database}`);
  const client = await connect(server.url({ database }));
  await installFence(client, { shard, region: 'us-east', managed, serviceRole: 'app' });
  await client.query('CREATE TABLE notes (body text PRIMARY KEY); GRANT ALL ON notes TO app');
  await client.end();
  const sql = (text, on = server) => on.query(text, [], database);
  return {
    database,
    sql,
    /** The service's URL for these servers or links. */
    url: (...hosts) =>
      `postgres://app:app@${(hosts.length ? hosts : [server]).map(({ port }) => `127.0.0.1:${port}`).join(',')}/${database}`,
    notes: async (on = server) =>
      (await sql('TABLE notes ORDER BY body', on)).map((row) => row.body),
  };
}

/** Unless a test asks for them there are no periodic probes, so nothing can pass by waiting for one. */
export function openCluster(shardOptions, { tuning = {}, ...options } = {} as any) {
  const logs = [];
  const log = (fields, message) => logs.push({ ...fields, message });
  const cluster = new Cluster({
    region: 'us-east',
    shards: [shardOptions].flat().map((shard) => ({ name: 'main', ...shard })),
    logger: { info: log, warn: log, error: log },
    tuning: { probeIntervalMs: 3_600_000, ...tuning },
    ...options,
  });
  cluster.start();
  afterTest(() => cluster.stop());
  return { cluster, shard: cluster.shard(), logs };
}

export const note = (body) => (tx) => tx.query('INSERT INTO notes VALUES ($1)', [body]);

export const readNotes = async (tx) =>
  (await tx.query('TABLE notes ORDER BY body')).rows.map((row) => row.body);

export const refused = (reason) => ({ code: 'writer_unavailable', reason });

export async function setSetting(server, name, value) {
  await server.query(`ALTER SYSTEM SET ${name} = '${value}'`);
  await server.query('SELECT pg_reload_conf()');
  await waitFor(name, async () => (await server.query(`SHOW ${name}`))[0][name] === value);
}

export async function requireStandby(server, names) {
  await setSetting(server, 'synchronous_standby_names', names);
  // Commits wait only once the checkpointer has seen the set.
  await server.query('CHECKPOINT');
  await waitFor('a synchronous standby', async () => {
    return (await server.query(`SELECT FROM pg_stat_replication WHERE sync_state <> 'async'`))
      .length;
  });
}

export async function caughtUp(standby, primary) {
  const [{ lsn }] = await primary.query('SELECT pg_current_wal_flush_lsn() AS lsn');
  await waitFor('replay', async () => {
    return (await standby.query('SELECT WHERE pg_last_wal_replay_lsn() >= $1', [lsn])).length;
  });
}

/** Resolves to the pid of a backend that matches. */
export function backend(server, condition) {
  return waitFor(`a backend where ${condition}`, async () => {
    const rows = await server.query(
      `SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND ${condition}`,
    );
    return rows[0]?.pid;
  });
}

/** Work that writes a note, then stays inside its transaction until told to go on. */
export function heldOpen(body) {
  const [entered, proceed] = [Promise.withResolvers(), Promise.withResolvers()];
  const work = async (tx) => {
    await note(body)(tx);
    entered.resolve(undefined);
    await proceed.promise;
    return tx.epoch;
  };
  return { work, entered: entered.promise, proceed: () => proceed.resolve(undefined) };
}

/** Leaves the pool with two sessions that have each written, and no notes. */
export async function useTwoSessions(shard, db) {
  const both = [heldOpen('a'), heldOpen('b')];
  const writes = both.map(({ work }) => shard.write(work));
  await Promise.all(both.map(({ entered }) => entered));
  for (const { proceed } of both) proceed();
  await Promise.all(writes);
  await db.sql('DELETE FROM notes');
}

/** For a promise that is awaited later: its rejection meanwhile is not "unhandled". */
export const outcomeOf = (promise) => promise.catch((error) => error);
