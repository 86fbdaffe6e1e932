// What the fence costs: the same one-row transaction through `shard.write` and through a bare
// pg.Pool (BEGIN, INSERT, COMMIT), in alternating slices of one run.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import pg from 'pg';
import { median, type Finding } from './finding.ts';

const WRITERS = 8;
const SLICES = 15;
const SLICE_MS = 500;
const TARGET_RATIO = 0.8;
const INSERT = 'INSERT INTO bench (body) VALUES ($1)';
const ROW = ['x'.repeat(200)];

type Write = () => Promise<unknown>;

export async function* run(): AsyncIterable<Finding> {
  const primary = await ScratchPostgres.start({ settings: { fsync: true, wal_level: 'replica' } });
  await primary.query('CREATE TABLE bench (id bigserial PRIMARY KEY, body text)');
  yield await compare('One node', primary.url());
  yield await countRoundTrips(primary);

  const standby = await primary.standby({ name: 'probectl_dr_bench' });
  yield await compare('Async, asking the replica before each commit', primary.url(), standby.url());

  await primary.query(`ALTER SYSTEM SET synchronous_standby_names = 'ANY 1 (probectl_dr_bench)'`);
  await primary.query('SELECT pg_reload_conf()');
  await waitFor('a synchronous standby', async () => {
    return (await primary.query(`SELECT FROM pg_stat_replication WHERE sync_state = 'quorum'`))
      .length;
  });
  yield await compare('Sync across regions (the default)', primary.url(), standby.url());
  await Promise.all([primary.stop(), standby.stop()]);
}

async function withWriters<T>(
  url: string,
  readUrl: string | undefined,
  measure: (plain: Write, fenced: Write) => Promise<T>,
): Promise<T> {
  const pool = new pg.Pool({ connectionString: url, max: WRITERS });
  const cluster = new Cluster({
    region: 'us-east',
    shards: [{ name: 'main', url, readUrl }],
    logger: { info() {}, warn() {}, error: console.error },
  });
  const shard = cluster.shard();
  cluster.start();
  await shard.install();
  const plain = async (): Promise<void> => {
    const client = await pool.connect();
    await client.query('BEGIN');
    await client.query(INSERT, ROW);
    await client.query('COMMIT');
    client.release();
  };
  try {
    return await measure(plain, () => shard.write((tx) => tx.query(INSERT, ROW)));
  } finally {
    await Promise.all([pool.end(), cluster.stop()]);
  }
}

function compare(what: string, url: string, readUrl?: string): Promise<Finding> {
  return withWriters(url, readUrl, async (plain, fenced) => {
    for (const write of [plain, fenced]) await perSecond(write, 2_000);
    const slices: { plain: number; fenced: number }[] = [];
    for (let slice = 0; slice < SLICES; slice++) {
      // Each goes first in turn, so that neither always inherits the other's dirty pages.
      slices.push(
        slice % 2
          ? { plain: await perSecond(plain), fenced: await perSecond(fenced) }
          : { fenced: await perSecond(fenced), plain: await perSecond(plain) },
      );
    }
    const ratio = median(slices.map((slice) => slice.fenced / slice.plain));
    const rate = (kind: 'plain' | 'fenced'): string =>
      median(slices.map((slice) => slice[kind])).toFixed(0);
    return {
      what,
      measured: `${ratio.toFixed(2)} of plain (${rate('fenced')} against ${rate('plain')} a second)`,
      target: { text: `${TARGET_RATIO} or more`, met: ratio >= TARGET_RATIO },
    };
  });
}

async function perSecond(write: Write, durationMs = SLICE_MS): Promise<number> {
  const startedAt = performance.now();
  let done = 0;
  const writer = async (): Promise<void> => {
    for (; performance.now() - startedAt < durationMs; done++) await write();
  };
  await Promise.all(Array.from({ length: WRITERS }, writer));
  return (done * 1_000) / (performance.now() - startedAt);
}

/** Counts on the wire: a round trip starts whenever the client speaks after the server has. */
async function countRoundTrips(primary: ScratchPostgres): Promise<Finding> {
  let roundTrips = 0;
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: primary.port, host: '127.0.0.1', noDelay: true });
    let answered = true;
    server.on('data', () => (answered = true)).on('error', () => client.destroy());
    client.on('error', () => server.destroy());
    client.on('data', () => {
      if (answered) roundTrips++;
      answered = false;
    });
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const url = primary.url({ port: (proxy.address() as AddressInfo).port });
  const perWrite = async (write: Write): Promise<number> => {
    const counts: number[] = [];
    for (let sample = 0; sample < 101; sample++) {
      roundTrips = 0;
      await write();
      counts.push(roundTrips);
    }
    return median(counts);
  };
  const [plain, fenced] = await withWriters(
    url,
    undefined,
    async (plainWrite, fencedWrite) =>
      [await perWrite(plainWrite), await perWrite(fencedWrite)] as const,
  );
  proxy.close();
  return {
    what: 'Round trips to the writer',
    measured: `${fenced} against ${plain}`,
    target: { text: 'no more than plain', met: fenced <= plain },
  };
}
