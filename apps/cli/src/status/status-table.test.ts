import { stripVTControlCharacters } from 'node:util';
import { statusTable, worstFirst } from './status-table.ts';

const at = (location: string, state: string, message?: string) => ({
  location,
  state,
  ...(message && { reason: { message } }),
  result: { duration_ms: 12.3 },
});
const linesOf = (checks: Parameters<typeof worstFirst>[0]) =>
  stripVTControlCharacters(statusTable(worstFirst(checks)).text).split('\n');

test('puts the worst first, and says which location gives which reason', () => {
  expect(
    linesOf([
      { name: 'a', state: 'up', by_location: [at('eu', 'up')] },
      { name: 'b', state: 'up', by_location: [at('eu', 'up'), at('us', 'down', 'refused')] },
      { name: 'c', state: 'unknown', reason: { message: 'no agent' }, by_location: [] },
      { name: 'd', state: 'down', by_location: [at('eu', 'down', '500'), at('us', 'down', '500')] },
    ]),
  ).toEqual([
    'CHECK  STATE    eu        us    REASON',
    'd      down     down      down  500',
    'c      unknown  -         -     no agent',
    'b      up       up 12 ms  down  us: refused',
    'a      up       up 12 ms  -',
  ]);
});

test('sums up locations when there are too many for a column each', () => {
  const by_location = [...['a', 'b', 'c', 'd', 'e'].map((name) => at(name, 'up')), at('f', 'down')];
  expect(linesOf([{ name: 'x', state: 'up', by_location }])[1]).toBe('x      up     5 up; down: f');
});
