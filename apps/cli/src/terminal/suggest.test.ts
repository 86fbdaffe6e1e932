import { execFileSync } from 'node:child_process';
import { suggest } from './suggest.ts';

test('a suggestion names the command relative to here when it can', () => {
  const command = `${process.cwd()}/node_modules/.bin/probectl`;
  expect(suggest('status', { PROBECTL_COMMAND: command })).toBe(
    'node_modules/.bin/probectl status',
  );
  expect(suggest('status', {})).toBe('probectl status');
});

test("a shell gives the stack's folder back as it is", () => {
  const dir = "/my $HOME's stack";
  const line = suggest('PROBECTL_DEV_DIR', { PROBECTL_DEV_DIR: dir, PROBECTL_COMMAND: 'printenv' });
  expect(execFileSync('/bin/sh', ['-c', line], { encoding: 'utf8' })).toBe(`${dir}\n`);
});
