import { describeManagedShard } from './managed-shard.ts';

const [US1, US2, EU1] = ['us/pg-1', 'us/pg-2', 'eu/pg-1'] as const;

const heard = (node: string, server = {}, report = {}) => ({
  node,
  kind: 'heard',
  report: {
    node,
    phase: 'running',
    data: { system_id: '7', timeline: 1 },
    server: {
      in_recovery: false,
      synchronous_standby_names: 'ANY 1 (eu)',
      term: { epoch: 1, timeline: 1 },
      standbys: [],
      slots: [],
      ...server,
    },
    ...report,
  },
});
const standby = (node: string, streaming = true) =>
  heard(node, { in_recovery: true, streaming }, { upstream: US1 });
const silent = (node: string) => ({ node, kind: 'silent', why: 'its keeper does not answer' });
const link = (node: string, synchronous: boolean) => ({
  node,
  state: 'streaming',
  synchronous,
  lag_bytes: 8,
  lag_seconds: 0.5,
});

function statusOf(answers: any[], seen = {}, replication = 'sync') {
  const topology: any = { replication, nodes: answers.map(({ node }) => ({ name: node })) };
  const service: any = { name: 'main', writes_usable: true, ...seen };
  return JSON.parse(JSON.stringify(describeManagedShard(service, topology, answers)));
}

test("a standby whose keeper is silent is described by its primary's word", () => {
  const shard = statusOf([heard(US1, { standbys: [link(EU1, true)] }), silent(EU1)]);
  expect(shard).toMatchObject({ primary: US1, epoch: 1, writes_usable: true, degraded: false });
  expect(shard.nodes[1]).toMatchObject({
    role: 'standby',
    visible: false,
    synchronous: true,
    lag_bytes: 8,
  });
});

test('with the primary out of sight, lag and durability are absent', () => {
  const shard = statusOf([silent(US1), standby(EU1, false)], { writes_usable: false });
  expect(shard).not.toHaveProperty('primary');
  expect(shard).not.toHaveProperty('degraded');
  expect(shard.nodes).toEqual([
    {
      name: US1,
      region: 'us',
      role: 'unknown',
      visible: false,
      problem: 'its keeper does not answer',
    },
    {
      name: EU1,
      region: 'eu',
      role: 'standby',
      visible: true,
      phase: 'running',
      epoch: 1,
      timeline: 1,
      upstream: US1,
      streaming: false,
      problem: `not streaming from ${US1}`,
    },
  ]);
});

test("a standby in the primary's own region does not make up for a lost region", () => {
  const slots = [{ node: EU1, lost: true }];
  const answers = (fields = {}) => [
    heard(US1, { standbys: [link(US2, false)], slots, ...fields }),
    standby(US2),
    silent(EU1),
  ];
  const shard = statusOf(answers());
  expect(shard).toMatchObject({ writes_usable: false, degraded: true });
  expect(shard.nodes[2].problem).toContain('slot lost WAL');
  expect(statusOf(answers({ synchronous_standby_names: '' }), {}, 'async')).toMatchObject({
    writes_usable: true,
    degraded: true,
  });
});

test('a synchronous set that was cleared by hand is degraded', () => {
  const primary = heard(US1, { synchronous_standby_names: '', standbys: [link(EU1, false)] });
  expect(statusOf([primary, standby(EU1)]).degraded_reason).toBe(
    'commits wait for no standby in another region',
  );
});

test("a closed primary gives its keeper's reason", () => {
  const shard = statusOf([heard(US1, {}, { closed_reason: 'a peer is silent' })]);
  expect(shard).toMatchObject({
    writes_usable: false,
    writes_reason: `${US1} is closed: a peer is silent`,
  });
});

test('only the primary of the highest epoch is called one', () => {
  const later = heard(
    EU1,
    { term: { epoch: 2, timeline: 2 } },
    { data: { system_id: '7', timeline: 2 } },
  );
  const byHand = heard(US2, {}, { data: { system_id: '7', timeline: 3 } });
  expect(statusOf([heard(US1), byHand, later]).nodes).toMatchObject([
    { role: 'stale', problem: 'superseded by epoch 2' },
    { role: 'stale', problem: expect.stringContaining('without cluster_promote') },
    { role: 'primary' },
  ]);
  expect(statusOf([heard(US1), silent(EU1)], { epoch: 2 }).nodes[0].role).toBe('stale');
});
