import { data, EU1, heard, primary, silent, standby, term, US2 } from './snapshots.fixture.ts';
import { GATE_AT_START, planWriteGate } from './write-gate.ts';

const plan = (peer: any, fields = {}) =>
  planWriteGate({
    gate: GATE_AT_START,
    data: data('primary', 2),
    term: term(2),
    highestEpoch: 2,
    peers: [heard(US2), peer],
    ...fields,
  });
const open = { kind: 'open' };
const closed = (reason: string) => ({ kind: 'closed', reason: expect.stringContaining(reason) });

test.each([
  ['a standby of its term', standby(EU1, 2)],
  ['a standby that is behind', standby(EU1, 1)],
  ['a standby that is still starting', heard(EU1, { data: data('standby', 2) })],
  ['a node with no data', heard(EU1)],
  ['the primary that it replaced', primary(EU1, 1)],
])('%s confirms a starting primary', (_, peer) => {
  expect(plan(peer)).toEqual(open);
});

test.each([
  ['silence', silent(EU1), 'has not confirmed'],
  ['a promoted peer that is stopped', heard(EU1, { data: data('primary', 3) }), 'timeline 3'],
  ['a standby of a promoted node', heard(EU1, { data: data('standby', 3) }), 'timeline 3'],
  ['a twin primary', primary(EU1, 2), 'same timeline'],
  ['a former primary of unknown term', heard(EU1, { data: data('primary', 1) }), 'cannot be read'],
  ['another database', heard(EU1, { data: data('standby', 1, '8') }), 'another database'],
])('%s keeps a primary closed, but closes no open one', (_, peer, reason) => {
  expect(plan(peer)).toEqual(closed(reason));
  expect(plan(peer, { gate: open })).toEqual(open);
});

test.each([
  ['a later epoch', primary(EU1, 3), {}, 'epoch 3'],
  [
    'a later epoch that a peer remembers',
    heard(EU1, { data: data('standby'), highest_epoch: 3 }),
    {},
    'epoch 3',
  ],
  ['a later epoch whose node was wiped since', heard(EU1), { highestEpoch: 3 }, 'epoch 3'],
  ['a rival at its epoch', primary(EU1, 2, { term: term(2, 'rival') }), {}, 'conflicting'],
  [
    'a lower term that is no ancestor',
    primary(EU1, 1, { term: term(1, 'rival') }),
    {},
    'conflicting',
  ],
])('%s closes even an open primary', (_, peer, fields, reason) => {
  expect(plan(peer, { ...fields, gate: open })).toEqual(closed(reason));
});

test('a primary that cannot read its own term stays closed', () => {
  expect(plan(standby(EU1, 2), { term: undefined })).toEqual(GATE_AT_START);
});
