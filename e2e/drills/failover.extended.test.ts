import { jest } from '@jest/globals';
import { lsnToBytes } from '@probectl/contracts';
import { waitFor } from '@probectl/devstack/testing';
import { ClusterStack, otherRegion, regionOf, siblingOf } from './cluster.fixture.ts';
import { Load } from './load.fixture.ts';

jest.setTimeout(300_000);

let stack;
const failover = (to, ...flags) => stack.run('cluster', 'failover', '--json', '--to', to, ...flags);
const refusalsOf = ({ json }) => json.error?.refusals?.map(({ check }) => check);
const inRegion = (region) => stack.nodes.filter((node) => regionOf(node) === region);
const rejoin = async (place) => (await stack.must('cluster', 'rejoin', place, '--json')).json;
const reasonIn = async (region) =>
  (await stack.api(region)('GET', '/readyz')).json.cluster.writes_reason;

/** Healthy, with full durability, and writable from both sides. */
async function whole() {
  const { primary, epoch } = await stack.healthy();
  await waitFor(
    'full durability',
    async () => !(await stack.report(primary)).server.synchronous_override,
  );
  await Promise.all(['us-east', 'eu-west'].map((region) => stack.untilWritable(region)));
  return { primary, epoch, home: regionOf(primary), away: otherRegion(primary) };
}

/** `dev start` returns once the keeper answers, which may be before its PostgreSQL does. */
async function startNode(node) {
  await stack.must('dev', 'start', node);
  await waitFor(`${node} to answer`, async () => (await stack.report(node)).server);
}

async function mustFailOver(to, ...flags) {
  const { json, stderr } = await failover(to, ...flags);
  if (json.state !== 'switched') throw new Error(stderr);
  return json;
}

describe('under sync, with 30 ms between regions', () => {
  beforeAll(async () => (stack = await ClusterStack.up('--wan-ms', '30')));
  afterAll(() => stack.run('dev', 'down'));

  test('a partition: the cut-off side acknowledges nothing, and rejoins after healing', async () => {
    const { home, away, epoch } = await whole();
    await using load = new Load(stack, { writers: 1, readers: 0 });
    await load.flowing();
    await stack.must('dev', 'partition');
    expect(await mustFailOver(away, '--attest-isolated')).toMatchObject({
      epoch: epoch + 1,
      loss: { kind: 'none' },
    });
    await load.flowing([away]);
    await stack.must('dev', 'heal');
    await load.flowing();
    await rejoin(home);
    await load.expectIntact((await whole()).primary);
  });

  test('two operators, one on each side: after healing both refuse writes until one is chosen', async () => {
    const { home, away } = await whole();
    await stack.must('dev', 'partition');
    await waitFor(
      'the primary to miss its standbys',
      async () => (await reasonIn(home)) === 'no_synchronous_standby',
    );
    await Promise.all([mustFailOver(home), mustFailOver(away, '--attest-isolated')]);
    await using load = new Load(stack, { writers: 0, readers: 0 });
    const written = {};
    for (const region of [home, away]) {
      written[region] = await waitFor(`a write in ${region}`, async () => {
        const reply = await load.write(region);
        return reply.status === 201 && reply.name;
      });
    }

    await stack.must('dev', 'heal');
    for (const region of [home, away]) {
      await waitFor(
        `the conflict in ${region}`,
        async () => (await reasonIn(region)) === 'conflicting_promotion',
      );
      expect((await load.write(region)).status).toBe(503);
    }
    expect((await stack.run('cluster', 'rejoin', away)).code).not.toBe(0);
    expect(refusalsOf(await failover(home))).toEqual(['data_loss']);

    await mustFailOver(home, '--accept-data-loss');
    expect((await rejoin(away)).nodes).toMatchObject([
      { saved_to: expect.any(String) },
      { saved_to: expect.any(String) },
    ]);
    const { primary } = await whole();
    const kept = await stack.sql(primary, 'SELECT name FROM checks WHERE name = ANY ($1)', [
      Object.values(written),
    ]);
    expect(kept).toEqual([{ name: written[home] }]);
  });

  test('one node: its sibling takes over with full durability, after catching up from whoever has most', async () => {
    const { primary, away } = await whole();
    const sibling = siblingOf(primary);
    const [ahead, behind] = inRegion(away);
    await using load = new Load(stack, { writers: 0, readers: 0 });
    await Promise.all([sibling, behind].map((node) => stack.must('dev', 'kill', node)));
    await waitFor(
      'a write that only one standby has',
      async () => (await load.write(away)).status === 201,
    );
    await Promise.all([primary, ahead].map((node) => stack.must('dev', 'kill', node)));
    await Promise.all([sibling, behind].map(startNode));

    const refused = await failover(sibling, '--attest-isolated');
    expect(refusalsOf(refused)).toEqual(['data_loss']);
    expect(refused.json.error.loss).toMatchObject({
      kind: 'unknown',
      why: expect.stringContaining(ahead),
    });

    // After its restart, the position that it reports having received has fallen back.
    await startNode(ahead);
    const operation = await mustFailOver(sibling, '--attest-isolated');
    expect(operation).toMatchObject({ to: sibling, loss: { kind: 'none' }, warnings: [] });
    expect(operation.steps).toContainEqual(
      expect.objectContaining({ name: 'catch up', node: ahead }),
    );
    await stack.must('dev', 'start', primary);
    await rejoin(primary);
    await load.expectIntact((await whole()).primary);
  });

  test('a standby that is too far behind to follow is not counted on to confirm commits', async () => {
    const { primary, away } = await whole();
    const sibling = siblingOf(primary);
    const [ahead, behind] = inRegion(away);
    await stack.must('dev', 'kill', behind);
    const { lsn } = (await stack.report(primary)).server;
    await stack.alterSystem([sibling], 'SET wal_keep_size = 0');
    await waitFor('the sibling to remove what it needs', async () => {
      await stack.sql(primary, 'SELECT pg_switch_wal(); CHECKPOINT');
      await stack.sql(sibling, 'CHECKPOINT');
      return lsnToBytes((await stack.report(sibling)).server.oldest_lsn) > lsnToBytes(lsn);
    });
    await stack.alterSystem([sibling], 'RESET wal_keep_size');
    await Promise.all([primary, ahead].map((node) => stack.must('dev', 'kill', node)));
    await startNode(behind);
    await waitFor(
      'it to ask for WAL',
      async () => (await stack.report(behind)).server.received_lsn,
    );

    expect(await mustFailOver(sibling, '--attest-isolated', '--accept-data-loss')).toMatchObject({
      warnings: [expect.stringContaining('degraded')],
    });
    await Promise.all([primary, ahead].map((node) => stack.must('dev', 'start', node)));
    await Promise.all([primary, away].map(rejoin));
    expect((await whole()).primary).toBe(sibling);
  });

  test('a sibling that was ahead of the promoted node is unhealthy until it is saved and rewound', async () => {
    const { primary, home, away } = await whole();
    const [ahead, behind] = inRegion(away);
    await using load = new Load(stack, { writers: 0, readers: 0 });
    await stack.must('dev', 'kill', behind);
    await waitFor('a write', async () => (await load.write(away)).status === 201);
    await Promise.all([home, ahead].map((name) => stack.must('dev', 'kill', name)));
    await startNode(behind);

    // With no follower at all, nothing in the failover may wait for one.
    const { id } = await mustFailOver(away, '--attest-isolated', '--accept-data-loss');
    expect((await load.discrepancies(behind)).lost).toHaveLength(1);
    await waitFor('its audit event', async () => {
      const [event] = await stack.sql(behind, 'SELECT details FROM audit_events WHERE id = $1', [
        id,
      ]);
      return event?.details.loss.kind === 'unknown';
    });

    await startNode(ahead);
    await waitFor('it to say why it is stuck', async () =>
      (await stack.report(ahead)).detail?.includes('cluster rejoin'),
    );
    expect((await stack.must('cluster', 'status')).stdout).toContain('NOT STREAMING');
    expect((await rejoin(ahead)).nodes).toMatchObject([
      { state: 'streaming', saved_to: expect.any(String) },
    ]);
    expect(await stack.log(ahead)).toContain('rewinding');
    await stack.must('dev', 'start', home);
    await rejoin(home);
    expect((await whole()).primary).not.toBe(primary);
  });

  test('a keeper that can be asked isolates its own primary, and an open session there cannot commit', async () => {
    const { primary, away } = await whole();
    await using session = await stack.session(primary);
    await session.query('BEGIN; SET LOCAL synchronous_commit = off; CREATE TABLE stray ()');
    process.kill(stack.postmasterPid(primary), 'SIGSTOP');
    for (const { pid } of (
      await session.query(
        `SELECT pid FROM pg_stat_activity WHERE application_name = 'probectl_keeper'`,
      )
    ).rows) {
      process.kill(pid, 'SIGKILL');
    }

    expect(await mustFailOver(away)).toMatchObject({ isolation: 'keeper' });
    await expect(session.query('COMMIT')).rejects.toThrow();
    await rejoin(primary);
    expect(
      await stack.sql((await whole()).primary, `SELECT to_regclass('stray') AS found`),
    ).toEqual([{ found: null }]);
  });

  test('an isolated primary that is chosen after all stays open while its successor is silent', async () => {
    const { primary, home, away } = await whole();
    await stack.sql(primary, `UPDATE cluster_state SET mode = 'closed'`);
    expect(await mustFailOver(away)).toMatchObject({ isolation: 'keeper' });
    await waitFor('it to be back, isolated', async () => (await stack.report(primary)).server);
    await stack.must('dev', 'freeze', away);

    await mustFailOver(primary, '--attest-isolated', '--accept-data-loss');
    await using load = new Load(stack, { writers: 1, readers: 0, regions: [home] });
    await load.flowing();
    await stack.must('dev', 'thaw', away);
    await Promise.all([siblingOf(primary), away].map(rejoin));
    expect((await whole()).primary).toBe(primary);
  });

  test('a failover that is halted stays closed, and run again it resumes, raising the epoch once', async () => {
    const { primary, epoch, home, away } = await whole();
    await stack.sql(primary, 'ALTER TABLE audit_events DISABLE TRIGGER append_only');
    await stack.must('dev', 'kill', home);
    const halted = await failover(away, '--attest-isolated');
    expect([halted.code, halted.json.error.message]).toEqual([
      1,
      expect.stringContaining('no longer append-only'),
    ]);
    const { id, to } = halted.json.error.operation;
    await using load = new Load(stack, { writers: 0, readers: 0 });
    expect(await load.write(away)).toMatchObject({ status: 503, code: 'writer_unavailable' });

    await stack.must('dev', 'kill', `${away}/admin`);
    await stack.must('dev', 'start', `${away}/admin`);
    await stack.sql(to, 'ALTER TABLE audit_events ENABLE TRIGGER append_only');
    expect(await mustFailOver(away)).toMatchObject({ id, epoch: epoch + 1 });
    await stack.must('dev', 'start', home);
    await rejoin(home);
    expect((await whole()).epoch).toBe(epoch + 1);
  });

  test('a failover takes the place of a switchover whose keeper died', async () => {
    const { primary, home, away } = await whole();
    await using load = new Load(stack, { writers: 1, readers: 0, regions: [away] });
    await load.flowing();
    await using barrier = await stack.session(primary);
    await barrier.query('BEGIN; LOCK cluster_barrier IN ROW SHARE MODE');
    const until = await stack.nextOperation(primary);
    const switchover = stack.launch('cluster', 'switchover', '--to', (await stack.fitFor(away)).to);
    await until('the pin', ({ pinned }) => pinned);
    process.kill(await stack.pid(primary), 'SIGSTOP');
    await stack.must('dev', 'kill', home);

    await mustFailOver(away, '--attest-isolated');
    expect((await switchover.ended).code).not.toBe(0);
    await load.flowing();
    await stack.must('dev', 'start', home);
    await rejoin(home);
    await load.expectIntact((await whole()).primary);
  });

  test('the single steps, through admin, after promoting by hand', async () => {
    const { epoch, home, away } = await whole();
    await stack.must('dev', 'kill', home);
    // Either may have received more, and would then not follow the other unless told to rejoin.
    const chosen = await waitFor('the standbys to come to rest', async () => {
      const [one, other] = await Promise.all(inRegion(away).map((node) => stack.report(node)));
      if (one.server.streaming || other.server.streaming) return undefined;
      const isAhead = lsnToBytes(other.server.received_lsn) > lsnToBytes(one.server.received_lsn);
      return (isAhead ? other : one).node;
    });
    await stack.sql(chosen, 'SELECT pg_promote()');
    const step = async (...args) => (await stack.must('cluster', ...args, '--json')).json;

    expect((await stack.run('cluster', 'publish')).code).toBe(1);
    expect(await step('fence', '--reason', 'a drill')).toMatchObject({ epoch: epoch + 1 });
    expect(await stack.sql(chosen, 'SELECT mode, promotion_reason FROM cluster_state')).toEqual([
      { mode: 'closed', promotion_reason: 'a drill' },
    ]);
    expect((await step('promote')).sequences).toMatchObject([
      { name: 'public.audit_events_sequence_seq' },
    ]);
    expect((await step('verify')).findings).toHaveLength(5);
    await step('publish');

    await stack.must('dev', 'start', home);
    await rejoin(home);
    expect((await whole()).primary).toBe(chosen);
    await waitFor('their audit events', async () => {
      return (
        (
          await stack.sql(
            chosen,
            `SELECT FROM audit_events WHERE action IN ('cluster.fence', 'cluster.promote', 'cluster.publish')`,
          )
        ).length === 3
      );
    });
  });
});

describe('under async, with 30 ms between regions', () => {
  beforeAll(
    async () => (stack = await ClusterStack.up('--wan-ms', '30', '--replication', 'async')),
  );
  afterAll(() => stack.run('dev', 'down'));

  test.each(['dead', 'cut off first'])(
    'what is lost with a region that is %s is within what was reported',
    async (how) => {
      const { home, away } = await whole();
      await using load = new Load(stack, { writers: 1, readers: 0 });
      await load.flowing();
      await waitFor(
        'a watermark',
        async () => (await stack.report(inRegion(away)[0])).server.watermark_age_seconds >= 0,
      );
      if (how !== 'dead') {
        await stack.must('dev', 'partition');
        await load.flowing([home]);
      }
      await stack.must('dev', 'kill', home);
      expect(refusalsOf(await failover(away, '--attest-isolated'))).toEqual(['data_loss']);

      const { loss, started_at } = await mustFailOver(
        away,
        '--attest-isolated',
        '--accept-data-loss',
      );
      expect(loss).toMatchObject({
        kind: 'estimate',
        seconds: expect.any(Number),
        bytes: expect.any(Number),
      });
      await load.flowing([away]);
      await stack.must('dev', 'heal');
      await stack.must('dev', 'start', home);
      await rejoin(home);
      const { lost, ...otherwise } = await load.discrepancies((await whole()).primary);
      const sinceMs = Date.parse(started_at) - loss.seconds * 1_000 - performance.timeOrigin;
      expect(lost.filter(({ endedAtMs }) => endedAtMs < sinceMs)).toEqual([]);
      expect(lost.length).toBeGreaterThanOrEqual(how === 'dead' ? 0 : 1);
      expect(otherwise).toEqual({ refusedButPresent: [], notOnce: [] });
    },
  );

  test('a region that was frozen acknowledges nothing on its old primary when it thaws', async () => {
    const { home, away } = await whole();
    await using load = new Load(stack, { writers: 4, readers: 0, pauseMs: 0, regions: [home] });
    await load.flowing();
    await stack.must('dev', 'freeze', home);
    await mustFailOver(away, '--attest-isolated', '--accept-data-loss');
    const thawedAtMs = performance.now();
    await stack.must('dev', 'thaw', home);
    await load.flowing();
    await rejoin(home);
    const { lost } = await load.discrepancies((await whole()).primary);
    // Only a reply that was already on its way out when the process froze can be beyond recall.
    expect(lost.filter(({ endedAtMs }) => endedAtMs > thawedAtMs).length).toBeLessThanOrEqual(4);
    expect(lost.filter(({ sentAtMs }) => sentAtMs > thawedAtMs)).toEqual([]);
  });

  test("losing the standbys' region stops no write, so there is nothing to fail over", async () => {
    const { home, away } = await whole();
    await using load = new Load(stack, { writers: 1, readers: 0, regions: [home] });
    await stack.must('dev', 'kill', away);
    await load.flowing();
    expect(refusalsOf(await failover(home))).toEqual(['healthy']);
    await stack.must('dev', 'start', away);
    await load.expectIntact((await whole()).primary);
    expect(load.failures).toEqual([]);
  });
});
