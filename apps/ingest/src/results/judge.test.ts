import { judgeResult, judgeUnlisted } from './judge.ts';

const nowMs = 1_800_000_000_000;
const result = {
  check_id: 'aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa',
  check_revision: 2,
  slot_ms: nowMs,
  outcome: { state: 'up' as const, duration_ms: 1, timings: {} },
};
const codeOf = (verdict) => verdict.code ?? verdict.kind;

test.each([
  [{ slot_ms: nowMs + 60_000 }, 'accepted'],
  [{ slot_ms: nowMs + 60_001 }, 'clock_skewed'],
  [{ slot_ms: nowMs - 1_000 }, 'accepted'],
  [{ slot_ms: nowMs - 1_001 }, 'too_old'],
  [{ from_a_newer_agent: true }, 'accepted'],
  [{ outcome: null }, 'malformed'],
])('a result with %j is %s', (change, code) => {
  expect(codeOf(judgeResult({ ...result, ...change }, { nowMs, retentionMs: 1_000 }))).toBe(code);
});

const elsewhere = { revision: 2, updatedAtMs: nowMs, locations: ['eu-west'] };
test.each([
  ['the primary lacks', undefined, true, 'unknown_check'],
  ['only a replica lacks', undefined, false, 'accepted'],
  ['runs everywhere', { ...elsewhere, locations: undefined }, true, 'accepted'],
  ['runs elsewhere', elsewhere, true, 'not_assigned'],
  ['a replica has elsewhere at the same revision', elsewhere, false, 'not_assigned'],
  ['a replica has at an earlier revision', { ...elsewhere, revision: 1 }, false, 'accepted'],
  ['the primary has at an earlier revision', { ...elsewhere, revision: 1 }, true, 'not_assigned'],
  ['has moved since', { ...elsewhere, revision: 3 }, true, 'accepted'],
  ['moved long before', { ...elsewhere, revision: 3, updatedAtMs: 0 }, true, 'not_assigned'],
])('a result for a check that %s', (_, entry, complete, code) => {
  const checks = new Map(entry ? [[result.check_id, entry]] : []);
  expect(codeOf(judgeUnlisted(result, 'us-east', { checks, complete }))).toBe(code);
});
