import { ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Registry } from 'prom-client';
import { registerClusterMetrics } from '../metrics/index.ts';
import {
  connect,
  createShard,
  note,
  openCluster,
  openLink,
  startServer,
  startStandby,
} from '../shard.fixture.ts';
import { computeRpo } from './rpo.ts';
import { writeWatermark } from './watermarks.ts';

const tuning = { probeIntervalMs: 100, watermarkIntervalMs: 100 };

describe('the RPO', () => {
  const standby = (progress) => ({
    connected: true,
    lagBytes: 0,
    confirmedAgeSeconds: null,
    replayLagSeconds: null,
    ...progress,
  });

  test("is the slowest standby's, connected or not", () => {
    const away = standby({ connected: false, confirmedAgeSeconds: 40, lagBytes: 900 });
    expect(computeRpo([standby({ confirmedAgeSeconds: 1 }), away], 99)).toEqual({
      seconds: 40,
      lagBytes: 900,
      standbys: 1,
    });
  });

  test('uses replay_lag only until a watermark is confirmed, and never lets it stand still', () => {
    expect(computeRpo([standby({ replayLagSeconds: 2 })], null).seconds).toBe(2);
    expect(computeRpo([standby({ replayLagSeconds: 2 })], 30).seconds).toBe(30);
    expect(computeRpo([standby({ replayLagSeconds: 0, confirmedAgeSeconds: 7 })], 30).seconds).toBe(
      7,
    );
  });

  test('is absent with no standby, or with one whose position is unknown', () => {
    expect(computeRpo([], 5)).toEqual({ standbys: 0 });
    expect(
      computeRpo([standby({ confirmedAgeSeconds: 1 }), standby({})], 5).seconds,
    ).toBeUndefined();
  });
});

test('lag stays small while idle, grows once replication is blackholed, and is absent with no primary', async () => {
  const primary = await startServer();
  const db = await createShard(primary);
  const replication = await openLink(primary);
  const far = await startStandby(primary, 'probectl_dr_far', { port: replication.port });
  await primary.query(`SELECT pg_create_physical_replication_slot('probectl_local_near', true)`);
  await db.sql(`SELECT pg_create_logical_replication_slot('change_feed', 'pgoutput')`);
  const { cluster, shard } = openCluster({ url: db.url(), readUrl: db.url(far) }, { tuning });
  const registry = new Registry();
  registerClusterMetrics(cluster, registry, { prefix: 'acme' });
  const metric = async (name) => {
    const line = new RegExp(`^acme_${name}{region="us-east",shard="main".*} (.+)$`, 'm');
    return line.exec(await registry.metrics())?.[1];
  };
  expect(await metric('cluster_epoch')).toBeUndefined();
  shard.measureRpo();

  await waitFor(
    'two idle seconds',
    async () => (await db.sql('TABLE cluster_watermarks')).length > 20,
  );
  await waitFor(
    'a small RPO',
    () => shard.rpo().seconds < 1 && shard.status().reader.lag_seconds < 1,
  );
  expect(await metric('replication_standbys')).toBe('1');
  expect(await metric('cluster_singleton_lease_holder')).toBe('1');

  replication.blackhole();
  await shard.write(note('unreplicated'));
  await waitFor(
    'the lag to grow',
    async () =>
      Number(await metric('replication_rpo_seconds')) > 1.5 &&
      Number(await metric('cluster_replica_lag_seconds')) > 1.5 &&
      Number(await metric('replication_lag_bytes')) > 0,
  );

  await primary.kill();
  await waitFor('the role', async () => (await metric('cluster_writer_role')) === '-2');
  for (const name of ['rpo_seconds', 'lag_bytes', 'standbys', 'degraded']) {
    expect(await metric(`replication_${name}`)).toBeUndefined();
  }
  expect(await metric('cluster_epoch')).toBe('1');
});

describe('on one server', () => {
  let server, db;
  beforeAll(async () => (server = await ScratchPostgres.start()));
  afterAll(() => server.stop());
  beforeEach(async () => (db = await createShard(server)));

  test("a stuck logical standby's RPO grows, and an older epoch's watermarks do not count", async () => {
    const { shard } = openCluster({ url: db.url() }, { tuning });
    await db.sql(`SELECT pg_create_logical_replication_slot('probectl_dr_logical', 'pgoutput')`);
    await shard.write(writeWatermark);
    await db.sql(
      `SELECT pg_replication_slot_advance('probectl_dr_logical', pg_current_wal_flush_lsn())`,
    );
    await shard.write(writeWatermark);
    await waitFor('the RPO to grow', () => shard.rpo().seconds > 0.5);

    await db.sql(`SELECT cluster_promote('us-east')`);
    await waitFor(
      'a measurement in the new epoch',
      () => shard.status().highest_epoch === 2 && shard.rpo().lagBytes > 0,
    );
    expect(shard.rpo().seconds).toBeUndefined();
  });

  test("a real subscriber's RPO grows while its apply worker is stuck, and falls afterwards", async () => {
    const copy = await createShard(server);
    await db.sql('CREATE PUBLICATION dr FOR TABLE notes');
    await db.sql(`SELECT pg_create_logical_replication_slot('probectl_dr_copy', 'pgoutput')`);
    await copy.sql(`CREATE SUBSCRIPTION probectl_dr_copy CONNECTION '${server.url({ database: db.database })}'
      PUBLICATION dr WITH (create_slot = false, copy_data = false, synchronous_commit = local)`);
    const { shard } = openCluster({ url: db.url() }, { tuning });
    shard.measureRpo();
    let notes = 0;
    const write = () => shard.write((tx) => tx.query('INSERT INTO notes VALUES ($1)', [++notes]));
    await waitFor('a measurement', async () => (await write()) && shard.rpo().seconds > 0);

    const blocker = await connect(server.url({ database: copy.database }));
    await blocker.query('BEGIN; LOCK notes');
    await write();
    await waitFor('the RPO to grow', () => shard.rpo().seconds > 1.5 && shard.rpo().lagBytes > 0);
    expect(shard.rpo().standbys).toBe(1);
    await blocker.query('COMMIT');
    await waitFor('the RPO to fall', async () => (await write()) && shard.rpo().seconds < 1.5);
  });

  test('without pg_monitor it says so once and publishes nothing', async () => {
    await db.sql(
      `CREATE ROLE plain LOGIN PASSWORD 'app'; GRANT SELECT ON cluster_state, cluster_watermarks TO plain`,
    );
    const { shard, logs } = openCluster({ url: db.url().replace('app:', 'plain:') }, { tuning });
    for (const region of ['one', 'two', 'three']) {
      await db.sql(`UPDATE cluster_state SET writer_region = '${region}'`);
      await waitFor('a probe', () => shard.status().writer.writer_region === region);
    }
    expect(logs.filter(({ message }) => message.includes('pg_monitor'))).toHaveLength(1);
    expect(shard.rpo()).toEqual({});
  });

  test('the trail is thinned, and loses an ended epoch', async () => {
    const client = await connect(db.url());
    const write = (epoch) => writeWatermark({ epoch, query: client.query.bind(client) });
    for (let tick = 0; tick < 900; tick++) await write(1);
    expect(await db.sql('SELECT count(*), min(tick) FROM cluster_watermarks')).toEqual([
      { count: '605', min: '60' },
    ]);
    await write(2);
    expect(await db.sql('SELECT epoch, tick FROM cluster_watermarks')).toEqual([
      { epoch: '2', tick: '1' },
    ]);
  });
});
