import {
  data,
  EU1,
  heard,
  primary,
  server,
  silent,
  term,
  US1,
  US2,
} from '../plan/snapshots.fixture.ts';
import { planRejoin } from './plan-rejoin.ts';

const plan = (peers: any[], own = {}, fields = {}) =>
  planRejoin({
    node: US2,
    data: data('standby'),
    server: server({ in_recovery: true, received_lsn: '0/0', ...own }),
    upstream: US1,
    highestEpoch: 1,
    handedOver: [],
    staysPutAt: undefined,
    peers,
    ...fields,
  });
const stay = { kind: 'stay' };
const slots = [{ name: 'slot', node: US2, active: false, lost: false }];
/** Its timeline leaves the first at 1/0. */
const successor = (fields = {}) => primary(EU1, 2, { slots, ...fields });
const formerPrimary = (peers: any[], fields = {}) =>
  plan(peers, { in_recovery: false }, { data: data('primary'), upstream: undefined, ...fields });
const handedOver = ['term-1'];

test('a standby leaves its upstream only for a recorded promotion that descends from its term', () => {
  const merelyPromoted = heard(EU1, { data: data('primary', 2), server: server() });
  const stranger = heard(EU1, { ...successor().report, data: data('primary', 2, '8') });
  expect(plan([silent(US1), merelyPromoted])).toEqual(stay);
  expect(plan([silent(US1), stranger])).toEqual(stay);
  expect(plan([silent(US1), primary(EU1, 3)], { term: term(2, 'rival') })).toEqual(stay);
  expect(plan([silent(US1), primary(EU1, 2)], {}, { highestEpoch: 3 })).toEqual(stay);
  expect(plan([primary(US1), primary(EU1, 2)])).toEqual({ kind: 'follow', upstream: EU1 });
});

test('a standby behind the target of a switchover stays there until a later epoch', () => {
  const awaiting = { upstream: EU1, staysPutAt: 1 };
  expect(plan([primary(US1)], {}, awaiting)).toEqual(stay);
  expect(plan([primary(US1)], {}, { upstream: EU1 })).toEqual({ kind: 'follow', upstream: US1 });
  expect(plan([primary(US1, 2)], {}, awaiting)).toEqual({ kind: 'follow', upstream: US1 });
});

test('a standby that is only behind is cloned once the WAL that it needs is gone', () => {
  const peers = [primary(US1, 1, { oldest_lsn: '0/10000000' })];
  const behind = { lsn: '0/9000000', received_lsn: '0/9000000' };
  expect(plan(peers, behind)).toMatchObject({ kind: 'clone', upstream: US1 });
  expect(plan([primary(US1, 2, { oldest_lsn: '0/10000000' })], behind).kind).toBe('clone');

  expect(plan(peers, { ...behind, received_lsn: undefined })).toEqual(stay);
  expect(plan(peers, { ...behind, received_lsn: '0/10000000' })).toEqual(stay);
  expect(plan(peers, { ...behind, streaming: true })).toEqual(stay);
});

describe('WAL that the primary lacks is discarded only if its term ended in a switchover', () => {
  const rewind = { kind: 'rewind', upstream: EU1 };

  test('on a former primary', () => {
    const witness = heard(US1, { data: data('standby'), handed_over: handedOver });
    const stranger = heard(US1, { data: data('standby', 1, '8'), handed_over: handedOver });
    expect(formerPrimary([successor()], { handedOver })).toEqual(rewind);
    expect(formerPrimary([successor(), witness])).toEqual(rewind);

    expect(formerPrimary([successor()])).toEqual(stay);
    expect(formerPrimary([successor(), stranger])).toEqual(stay);
    expect(formerPrimary([successor()], { handedOver: ['term-2'] })).toEqual(stay);
    expect(formerPrimary([primary(EU1, 1, { slots })], { handedOver })).toEqual(stay);
  });

  test('on a standby that is past the fork', () => {
    const past = { lsn: '1/8', received_lsn: '1/8' };
    const pruned = successor({ oldest_lsn: '2/0' });
    expect(plan([successor()], past, { upstream: EU1, handedOver })).toEqual(rewind);
    expect(plan([successor()], { lsn: '1/0' }, { upstream: EU1, handedOver })).toEqual(stay);

    expect(plan([successor()], past, { upstream: EU1 }).kind).toBe('stuck');
    expect(plan([pruned], past, { upstream: EU1 }).kind).toBe('stuck');
    expect(
      plan([successor()], { ...past, term: undefined }, { upstream: EU1, handedOver }),
    ).toEqual(stay);
  });
});

test('a rewind waits for its slot, and gives way to a clone where it could not work', () => {
  const after = (peer: any) => formerPrimary([peer], { handedOver });
  const unforked = heard(EU1, {
    data: data('primary', 1),
    server: server({ slots, term: { ...term(2), timeline: 1 } }),
  });
  expect(after(successor({ slots: [] }))).toEqual(stay);
  expect(after(successor({ slots: [{ ...slots[0], lost: true }] }))).toEqual(stay);
  expect(after(successor({ oldest_lsn: '1/1000000' }))).toMatchObject({ kind: 'clone' });
  expect(after(unforked)).toMatchObject({ kind: 'clone', why: expect.stringContaining('no fork') });
});

test('a standby follows only once it is known not to be past the fork', () => {
  expect(plan([successor()], { lsn: '0/FFFF', received_lsn: undefined })).toEqual(stay);
  expect(plan([successor()], { lsn: '1/0', streaming: true })).toEqual({ kind: 'detach' });
  expect(plan([successor()], { lsn: '1/0' })).toEqual({ kind: 'follow', upstream: EU1 });
  expect(plan([successor()], { lsn: '1/8', streaming: true })).toMatchObject({ kind: 'stuck' });
});

test('what an operator tells to rejoin is saved before it is rewound', () => {
  expect(formerPrimary([successor()], { approval: 'approved' })).toEqual({ kind: 'save' });
  expect(formerPrimary([successor()], { approval: 'saved' })).toEqual({
    kind: 'rewind',
    upstream: EU1,
  });
});

test("a rival branch with the primary's timeline number is cloned, never followed or rewound", () => {
  const rival = { ...data('standby', 2), forks: [{ timeline: 1, lsn: '0/F000' }] };
  expect(plan([successor()], {}, { data: rival })).toMatchObject({ kind: 'stuck' });
  expect(plan([successor()], {}, { data: rival, approval: 'saved' })).toMatchObject({
    kind: 'clone',
  });
});

test("a standby on a timeline that a restore abandoned is stuck, even with the primary's history file", () => {
  const restored = { ...data('primary', 3), forks: [{ timeline: 1, lsn: '1/0' }] };
  const peer = heard(US1, { data: restored, server: server({ slots, term: term(3) }) });
  const own = { data: { ...restored, role: 'standby' } };
  expect(plan([peer], { term: term(2) }, own).kind).toBe('stuck');
  expect(plan([peer], { term: term(2) }, { ...own, approval: 'saved' }).kind).toBe('clone');
});
