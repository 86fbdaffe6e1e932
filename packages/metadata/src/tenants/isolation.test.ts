import { randomUUID } from 'node:crypto';
import { checkSchema } from '@probectl/contracts';
import { ScratchPostgres } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import { sql } from 'kysely';
import * as metadata from '../index.ts';
import { MIGRATIONS } from '../schema/migrations.ts';
import { tables } from '../schema/tables.ts';

let pg, cluster, shard, old, ours, theirs;

const aCheck = (name) =>
  metadata.nextVersion(checkSchema.parse({ name, target: 'tcp://127.0.0.1:9' }));
const namesIn = async (tx, table) =>
  (await tx.query(`SELECT name FROM ${table} ORDER BY 1`)).rows.map(({ name }) => name);
const admit = (tx, { token }) =>
  metadata.admitCaller(tx, {
    token,
    roles: ['admin'],
    lock: { on: 'checks', mode: 'shared' },
    claim: { key: randomUUID(), fingerprint: Buffer.of(1) },
  });
const anEvent = ({ id }) => ({
  id: randomUUID(),
  tenant_id: id,
  action: 'a',
  actor: { type: 'system', id: 's', name: 's' },
  region: 'r',
});

function addTenant(name) {
  return shard.write(async (tx) => {
    const { id } = await metadata.createTenant(tx, name);
    const token = metadata.generateToken('user', 'main');
    await metadata.createToken(tx, id, { name, role: 'admin', token });
    await metadata.upsertChecks(tx, id, [aCheck(name)]);
    await metadata.appendAuditEvents(tx, [anEvent({ id })]);
    return { id, token };
  });
}

beforeAll(async () => {
  pg = await ScratchPostgres.start();
  await pg.query(`CREATE ROLE service LOGIN PASSWORD 'service' IN ROLE pg_monitor;
                  ALTER DATABASE postgres OWNER TO service`);
  cluster = new Cluster({
    region: 'us-east',
    replicationMode: 'async',
    tuning: { poolSize: 1 },
    shards: [{ name: 'main', url: pg.url({ user: 'service', password: 'service' }) }],
    logger: { info() {}, warn() {}, error: console.error },
  });
  cluster.start();
  shard = cluster.shard();
  await shard.install({ signal: AbortSignal.timeout(30_000) });
  await shard.write(async (tx) => {
    await tx.query('CREATE TABLE schema_migrations (version integer PRIMARY KEY, name text)');
    for (const { version, name, statements } of MIGRATIONS.slice(0, 3)) {
      await tx.query(statements);
      await tx.query('INSERT INTO schema_migrations VALUES ($1, $2)', [version, name]);
    }
  });
  old = await addTenant('old');
  old.beforeMigrating = await shard.read((tx) => metadata.findCaller(tx, old.token));
  await shard.write(metadata.migrate);
  ours = await addTenant('ours');
  theirs = await addTenant('theirs');
});
afterAll(async () => {
  await cluster.stop();
  await pg.stop();
});

test("every table with a tenant has the tenants' policy and no other, forced on its owner", async () => {
  const found = await pg.query(`
    SELECT relname, relrowsecurity AND relforcerowsecurity AS forced,
      ARRAY(SELECT pg_get_expr(polqual, polrelid) FROM pg_policy WHERE polrelid = c.oid) AS policies
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relkind IN ('r', 'p', 'v', 'm') AND attname = 'tenant_id'`);
  const { policies } = found.find(({ relname }) => relname === 'checks');
  expect(policies).toHaveLength(1);
  expect(found).toEqual(found.map(({ relname }) => ({ relname, forced: true, policies })));
});

test("with its WHERE removed, a request's query still reaches only its caller's tenant", async () => {
  await shard.read(async (tx) => {
    await metadata.findCaller(tx, ours.token);
    for (const table of ['checks', 'tokens', 'tenants']) {
      expect(await namesIn(tx, table)).toEqual(['ours']);
    }
  });
  await shard.write(async (tx) => {
    await admit(tx, ours);
    expect((await tx.query(`UPDATE checks SET owner = 'x'`)).rowCount).toBe(1);
  });
  expect(await pg.query(`SELECT name FROM checks WHERE owner = 'x'`)).toEqual([{ name: 'ours' }]);
});

test("a request that names another tenant's id neither reads nor writes its rows", async () => {
  const asOurs = (work) => shard.write(async (tx) => (await admit(tx, ours), work(tx)));
  expect(await asOurs((tx) => metadata.listChecks(tx, theirs.id))).toEqual([]);
  expect(await asOurs((tx) => metadata.countChecks(tx, theirs.id))).toBe(0);
  expect(await asOurs((tx) => metadata.deleteChecks(tx, theirs.id, ['theirs']))).toEqual([]);
  for (const write of [
    (tx) => metadata.upsertChecks(tx, theirs.id, [aCheck('planted')]),
    (tx) => metadata.appendAuditEvents(tx, [anEvent(theirs)]),
    (tx) => tx.query('UPDATE checks SET tenant_id = $1', [theirs.id]),
  ]) {
    await expect(asOurs(write)).rejects.toThrow('row-level security');
  }
  for (const { hasExpired } of metadata.EXPIRING)
    await expect(asOurs(hasExpired)).rejects.toThrow('cannot leave');
});

test("a plan that a session kept from one tenant's request is bound by the next one's scope", async () => {
  const mutate = (caller, tenant) =>
    shard.write(async (tx) => {
      await tx.query('SET LOCAL plan_cache_mode = force_generic_plan');
      expect((await admit(tx, caller))?.caller.tenantId).toBe(caller.id);
      await metadata.insertCheck(tx, tenant.id, aCheck('brief'), 100);
      await metadata.appendAuditEvents(tx, [anEvent(tenant)]);
      await metadata.deleteChecks(tx, tenant.id, ['brief']);
      return (
        await tx.query(
          `SELECT FROM pg_prepared_statements WHERE generic_plans > 1 AND statement ~ 'INSERT'`,
        )
      ).rowCount;
    });
  await mutate(ours, ours);
  expect(await mutate(theirs, theirs)).toBe(3);
  await expect(mutate(ours, theirs)).rejects.toThrow('row-level security');
});

test('no kept plan scans a table that has grown since it was made', async () => {
  const scanned = async (tx) =>
    (
      await tx.query(`SELECT relname, seq_tup_read FROM pg_stat_xact_user_tables
      WHERE relname IN ('idempotency_keys', 'audit_events', 'checks') ORDER BY 1`)
    ).rows;
  const mutate = () =>
    shard.write(async (tx) => {
      await tx.query('SET LOCAL plan_cache_mode = force_generic_plan');
      const before = await scanned(tx);
      const key = randomUUID();
      const claim = { key, fingerprint: Buffer.of(1) };
      const admitted = await metadata.admitCaller(tx, {
        token: busy.token,
        roles: ['admin'],
        claim,
      });
      await metadata.insertCheck(tx, busy.id, aCheck(key), 100);
      const kept = { tenantId: busy.id, tokenId: admitted!.caller.id, key, reply: Buffer.of(1) };
      await metadata.appendAuditEvents(tx, [anEvent(busy)], kept);
      return [before, await scanned(tx)];
    });
  const busy = await addTenant('busy');
  await pg.query('ALTER TABLE idempotency_keys SET (autovacuum_enabled = off); ANALYZE');
  await mutate();
  await pg.query(`INSERT INTO idempotency_keys (tenant_id, token_id, key, fingerprint, expires_at)
    SELECT tenant_id, token_id, n, fingerprint, expires_at
    FROM idempotency_keys, generate_series(1, 10000) n WHERE tenant_id = '${busy.id}'`);
  const [before, after] = await mutate();
  await shard.write((tx) => metadata.markDeleted(tx, busy.id));
  await shard.write((tx) => metadata.purgeTenant(tx, busy.id));
  expect(after).toEqual(before);
});

test('a token is found by a scan as by an index, and an unknown one leaves nothing in scope', async () => {
  for (const off of ['enable_seqscan', 'enable_indexscan']) {
    const find = (token) =>
      shard.read(async (tx) => {
        await tx.query(`SET LOCAL ${off} = off; SET LOCAL enable_bitmapscan = off`);
        return [(await metadata.findCaller(tx, token))?.tenantId, await namesIn(tx, 'checks')];
      });
    expect(await find(old.token)).toEqual([old.id, ['old']]);
    expect(await find(theirs.token)).toEqual([theirs.id, ['theirs']]);
    expect(await find('unknown')).toEqual([undefined, []]);
  }
});

test('background work has the scope of each query, and spans tenants only where it says so', async () => {
  const seen = async (db) =>
    (await db.selectFrom('checks').select('name').orderBy('name').execute()).map((c) => c.name);
  await shard.read(async (tx) => {
    expect(await seen(metadata.acrossTenants(tx))).toEqual(['old', 'ours', 'theirs']);
    expect(await seen(metadata.ofTenant(tx, ours.id))).toEqual(['ours']);
    expect(await metadata.countChecks(tx, theirs.id)).toBe(1);
    expect(await seen(tables(tx))).toEqual(['theirs']);
  });
  await shard.write((tx) => metadata.appendAuditEvents(tx, [anEvent(ours), anEvent(theirs)]));
  expect(await shard.read(metadata.verifyMetadata)).toMatchObject([{ ok: true }, { ok: true }]);
});

test('the release before, which sets no scope, keeps its own tenants and sees no later one', async () => {
  expect(old.beforeMigrating).toMatchObject({ tenantId: old.id, quotas: {} });
  const backend = async (tx) => (await tx.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
  const used = await shard.write(async (tx) => (await admit(tx, ours), backend(tx)));
  await shard.write(async (tx) => {
    expect(await backend(tx)).toBe(used);
    for (const table of ['checks', 'tokens', 'tenants']) {
      expect(await namesIn(tx, table)).toEqual(['old']);
    }
    expect((await tx.query(`UPDATE checks SET owner = 'previous'`)).rowCount).toBe(1);
  });
});

test('scoping costs a request, an audit event and a fold no statement of its own', async () => {
  const statements = (work) =>
    shard.write(async (real) => {
      let count = 0;
      await work({ epoch: real.epoch, query: (...args) => (count++, real.query(...args)) });
      return count;
    });
  const request = async (tx) => {
    await admit(tx, ours);
    await metadata.upsertChecks(tx, ours.id, [aCheck('ours')]);
    await metadata.appendAuditEvents(tx, [anEvent(ours)]);
  };
  const fold = async (tx) => {
    await metadata.lockIncidents(tx, ours.id);
    await metadata.saveIncidents(tx, ours.id, []);
  };
  expect(await statements(request)).toBe(3);
  expect(await statements((tx) => metadata.appendAuditEvents(tx, [anEvent(ours)]))).toBe(1);
  expect(await statements(fold)).toBe(2);
});

test('a dump by the service role fails rather than leave tenants out', async () => {
  const copy = shard.read(async (tx) => {
    await tx.query('SET LOCAL row_security = off');
    return sql`SELECT FROM checks`.execute(tables(tx));
  });
  await expect(copy).rejects.toThrow('row-level security');
});

test('once a deletion has begun, no late token and no person gets in, and no incident returns', async () => {
  const { id } = await addTenant('leaving');
  const person = { id: randomUUID(), tenantId: id, name: 'by a group', role: 'admin' };
  const find = (credential) => shard.read((tx) => metadata.findCaller(tx, credential));
  expect(await find(person)).toMatchObject({ tenantId: id });
  await shard.write((tx) => metadata.markDeleted(tx, id));
  await shard.write(async (tx) => {
    await metadata.createToken(tx, id, { name: 'late', role: 'admin', token: 'late' });
    const incident = { id: randomUUID(), kind: 'down', about: 'a', ordinal: 1, opened_ms: 0 };
    await metadata.saveIncidents(tx, id, [incident]);
  });
  expect([await find('late'), await find(person)]).toEqual([undefined, undefined]);
  expect(await pg.query('SELECT FROM incidents')).toEqual([]);
  await shard.write((tx) => metadata.purgeTenant(tx, id));
  expect(await pg.query(`SELECT FROM tokens WHERE name = 'late'`)).toEqual([]);
});
