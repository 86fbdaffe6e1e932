import { planFailover } from './plan-failover.ts';
import { lookAt } from './sight.ts';

const [US1, US2, EU1, EU2] = ['us/1', 'us/2', 'eu/1', 'eu/2'];
const term = (epoch, id = `t${epoch}`) => ({
  shard_id: 's',
  epoch,
  id,
  timeline: 1,
  ancestors: Array.from({ length: epoch - 1 }, (_, index) => `t${index + 1}`),
});

const heard = (role, server = {}, report = {}) => ({
  phase: 'running',
  upstream: role === 'standby' ? US1 : undefined,
  data: { role, timeline: 1, forks: [] },
  server: {
    term: term(1),
    lsn: '0/100',
    mode: 'open',
    synchronous_standby_names: '',
    standbys: [],
    ...server,
  },
  ...report,
});
const standby = (server?, report?) => heard('standby', server, report);
const waitingPrimary = (server?, report?) =>
  heard('primary', { synchronous_standby_names: 'ANY 1 (eu)', ...server }, report);

/** Nodes that are left out are silent. */
function plan(reports, request = {}, { replication = 'sync', busTerms = [], ageMs = 0 } = {}) {
  const names = [US1, US2, EU1, EU2];
  const shard: any = { name: 'main', replication, nodes: names.map((name) => ({ name })) };
  const answers: any = names.map((node) =>
    reports[node]
      ? { node, kind: 'heard', report: { node, ...reports[node] } }
      : { node, kind: 'silent', why: 'no answer' },
  );
  const { plan, refusals } = planFailover(shard, lookAt(answers, busTerms, ageMs), {
    to: 'eu',
    attest_isolated: true,
    ...request,
  } as any);
  return { ...plan, refused: refusals.map(({ check }) => check) };
}
const europe = { [EU1]: standby(), [EU2]: standby() };

test('the most advanced node of the region is chosen, comparing positions as numbers', () => {
  const reports = { [EU1]: standby({ lsn: '0/F0000000' }), [EU2]: standby({ lsn: '1/10' }) };
  expect(plan(reports)).toMatchObject({
    target: EU2,
    standbys: [EU1],
    loss: { kind: 'none' },
    refused: [],
  });
});

test('a standby that needs WAL which the target has removed is compared, and not counted on', () => {
  const at = (lsn) =>
    plan({
      [EU1]: standby({ lsn: '0/900', oldest_lsn: '0/500' }),
      [EU2]: standby({ lsn: '0/800' }),
      [US2]: standby({ lsn, received_lsn: lsn }),
    });
  expect(at('0/500')).toMatchObject({ followers: [EU2, US2], confirming: [US2] });
  expect(at('0/4FF')).toMatchObject({ standbys: [EU2, US2], followers: [EU2], confirming: [EU2] });
});

test('a silent primary needs the operator, and one whose keeper answers does not', () => {
  expect(plan(europe, { attest_isolated: false })).toMatchObject({
    attested: [US1],
    refused: ['isolation'],
  });
  const hung = { ...europe, [US1]: heard('primary', {}, { server: undefined }) };
  expect(plan(hung, { attest_isolated: false })).toMatchObject({
    isolate: [US1],
    attested: [],
    refused: [],
  });
});

test('carrying on in place needs no word, unless the primary was away and may have been replaced', () => {
  const request = { to: 'us', attest_isolated: false };
  expect(plan({ [US1]: waitingPrimary(), [US2]: standby() }, request)).toMatchObject({
    promotes: false,
    loss: { kind: 'none' },
    refused: [],
  });
  const restarted = {
    [US1]: waitingPrimary({}, { closed_reason: 'unconfirmed' }),
    [US2]: standby(),
  };
  expect(plan(restarted, request)).toMatchObject({ attested: [EU1, EU2], refused: ['isolation'] });
});

describe('no loss is claimed', () => {
  test('while a standby that could confirm commits is missing', () => {
    expect(plan({ [EU1]: standby() })).toMatchObject({
      loss: { kind: 'unknown', why: expect.stringContaining(EU2) },
      refused: ['data_loss'],
    });
    expect(plan({ [EU1]: standby() }, { accept_data_loss: true }).refused).toEqual([]);
  });

  test('by standbys that had not caught up when synchronous mode was restored', () => {
    const behind = standby({ synchronous_override: [US2] });
    expect(plan({ [EU1]: behind, [EU2]: behind }).loss).toMatchObject({
      kind: 'unknown',
      why: expect.stringContaining(US2),
    });
  });

  test('when a later epoch has been heard of, from a keeper or on the bus', () => {
    expect(plan({ ...europe, [EU1]: standby({}, { highest_epoch: 2 }) }).loss.kind).toBe('unknown');
    expect(plan(europe, {}, { busTerms: [{ ...term(2), shardId: 's' }] }).loss.kind).toBe(
      'unknown',
    );
  });

  test("when a stuck switchover's target alone confirmed commits, or may have been promoted", () => {
    for (const state of ['running', 'decided']) {
      const operation = {
        id: 'o',
        kind: 'switchover',
        from: US1,
        to: US2,
        from_epoch: 1,
        number: 1,
        state,
        pinned: true,
      };
      expect(plan({ ...europe, [EU1]: standby({}, { operation }) }).loss).toMatchObject({
        kind: 'unknown',
        why: expect.stringContaining(US2),
      });
    }
  });
});

test('under async the loss is estimated from the watermark and the last sight of the primary', () => {
  const primary_seen = { lsn: '0/164', age_ms: 2_000, bytes_per_second: 50 };
  const reports = { [EU1]: standby({ watermark_age_seconds: 3.14 }, { primary_seen }) };
  expect(plan(reports, {}, { replication: 'async' }).loss).toMatchObject({
    kind: 'estimate',
    seconds: 3.2,
    bytes: 200,
  });
  const late = plan(reports, {}, { replication: 'async', ageMs: 2_000 });
  expect(late.loss).toMatchObject({ seconds: 5.2, bytes: 300 });
  expect(plan(europe, {}, { replication: 'async' }).loss.kind).toBe('unknown');
});

test('an unfinished failover is resumed, and once decided is not abandoned for another target', () => {
  const operation = {
    id: 'o',
    kind: 'failover',
    from: US1,
    to: EU2,
    from_epoch: 1,
    number: 1,
    state: 'running',
    isolation: 'attested',
  };
  const reports = { [EU1]: standby({}, { operation }), [EU2]: standby() };
  expect(plan(reports, { attest_isolated: false })).toMatchObject({
    target: EU2,
    resumes: { id: 'o' },
    refused: [],
  });
  expect(plan(reports, { to: EU1 })).toMatchObject({
    target: EU1,
    resumes: undefined,
    refused: [],
  });
  const decided = {
    ...reports,
    [EU1]: standby({}, { operation: { ...operation, state: 'decided' } }),
  };
  expect(plan(decided, { to: EU1 }).refused).toEqual(['operation']);
  const contested = {
    ...reports,
    [EU2]: standby({}, { operation: { ...operation, id: 'rival' } }),
  };
  expect(plan(contested)).toMatchObject({ resumes: undefined, refused: [] });
});

test('a target outside the residency is refused, whatever is attested', () => {
  expect(plan(europe, { residency: 'us', accept_data_loss: true }).refused).toEqual(['residency']);
});

test('a standby that is past the fork is not counted on to confirm commits', () => {
  const data = { role: 'primary', timeline: 2, forks: [{ timeline: 1, lsn: '0/100' }] };
  const primary = waitingPrimary({ term: { ...term(2), timeline: 2 } }, { data });
  const reports = { [US1]: primary, [EU1]: standby({ lsn: '0/108' }), [EU2]: standby() };
  expect(plan(reports, { to: 'us' })).toMatchObject({ standbys: [EU2], confirming: [EU2] });
});
