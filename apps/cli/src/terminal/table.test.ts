import { stripVTControlCharacters } from 'node:util';
import { table } from './table.ts';
import { Rendered } from './text.ts';

test('aligns wide characters and coloured cells', () => {
  const red = new Rendered('\u001b[31mdown\u001b[39m');
  const rows = [
    ['店舗', red, 'why'],
    ['e\u0301😀', undefined, ''],
  ];
  expect(
    stripVTControlCharacters(table(['NAME', 'STATE', 'REASON'], rows).text).split('\n'),
  ).toEqual(['NAME  STATE  REASON', '店舗  down   why', 'e\u0301😀   -']);
});

test('a cell can neither drive the terminal nor forge a row', () => {
  expect(table(['A'], [['\u001b[2J\u009b\u202e\r\nshop up']]).text.split('\n')[1]).toBe(
    '\\u001b[2J\\u009b\\u202e\\u000d\\nshop up',
  );
});
