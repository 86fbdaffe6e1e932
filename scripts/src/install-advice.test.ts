import { installAdvice } from './install-advice.ts';

test.each([
  ['apt-get', false, 'sudo apt-get update && sudo apt-get install -y postgresql nats-server'],
  ['dnf', true, 'dnf install -y postgresql-server postgresql-contrib nats-server'],
  ['brew', false, 'brew install postgresql@17 nats-server'],
] as const)('with %s, one command provides both servers', (manager, isRoot, command) => {
  const lines = installAdvice(['PostgreSQL', 'nats-server'], { manager, isRoot }).split('\n');
  expect(lines.filter((line) => line.includes(' install '))).toEqual([`  ${command}`]);
});

test('it asks only for what is missing', () => {
  expect(installAdvice(['nats-server'], { manager: undefined, isRoot: false })).not.toMatch(
    /postgres/i,
  );
});
