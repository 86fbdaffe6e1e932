import { data, EU1, heard, primary, server, silent, term, US1 } from './snapshots.fixture.ts';
import { planStandby } from './upstream.ts';

const plan = (peers: any[], own = {}, timeline = 1) =>
  planStandby({
    data: data('standby', timeline),
    server: server({ in_recovery: true, ...own }),
    upstream: US1,
    peers,
  });

test('a standby leaves its upstream only for a recorded promotion that descends from its term', () => {
  const merelyPromoted = heard(EU1, { data: data('primary', 2), server: server() });
  expect(plan([silent(US1), merelyPromoted])).toEqual({ kind: 'stay' });
  expect(plan([silent(US1), primary(EU1, 3)], { term: term(2, 'rival') })).toEqual({
    kind: 'stay',
  });
  expect(plan([primary(US1), primary(EU1, 2)])).toEqual({ kind: 'follow', upstream: EU1 });
});

test('a standby is cloned anew only when it can hold nothing that the primary lacks', () => {
  const peers = [primary(US1, 1, { oldest_lsn: '0/10000000' })];
  const behind = { lsn: '0/9000000', received_lsn: '0/9000000' };
  expect(plan(peers, behind)).toEqual({ kind: 'clone', upstream: US1 });

  expect(plan(peers, { ...behind, received_lsn: undefined })).toEqual({ kind: 'stay' });
  expect(plan(peers, { ...behind, received_lsn: '0/10000000' })).toEqual({ kind: 'stay' });
  expect(plan(peers, { ...behind, streaming: true })).toEqual({ kind: 'stay' });
  expect(plan([primary(US1, 2, { oldest_lsn: '0/10000000' })], behind)).toEqual({ kind: 'stay' });
});
