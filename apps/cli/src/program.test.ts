import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { folderOf } from './check-files/files.fixture.ts';
import { problem, scriptedServer, stoppedServer } from './client/server.fixture.ts';
import { createProgram } from './program.ts';

const main = fileURLToPath(new URL('../dist/main.js', import.meta.url));
const db = 'checks:\n  - name: db\n    target: tcp://127.0.0.1:1\n';

interface Options {
  url?: string;
  files?: Record<string, string>;
  stdin?: string;
  env?: Record<string, string>;
}

function start(args: string, { url, files = {}, stdin, env }: Options = {}) {
  const child = spawn(process.execPath, [main, ...args.split(' ').filter(Boolean)], {
    cwd: folderOf(files),
    env: { ...(url && { PROBECTL_URL: url, PROBECTL_TOKEN: 'secret' }), ...env },
  });
  child.stdin.end(stdin);
  return child;
}

async function probectl(args: string, options?: Options) {
  const child = start(args, options);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, code, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}

describe('the frame', () => {
  test('a hint names the command as this user must type it', async () => {
    const env = { PROBECTL_COMMAND: '/my clone/probectl' };
    for (const args of ['status', 'dev heal', 'probe', 'probe a.yaml', 'status --wrong']) {
      const { stderr } = await probectl(args, { env });
      expect(stderr).toContain("`'/my clone/probectl' ");
      expect(stderr).not.toContain('`probectl ');
    }
  });

  test('a failover does not wait for the schemas of checks to load', async () => {
    const { stderr } = await probectl('cluster failover --to eu-west', {
      env: { NODE_DEBUG: 'esm' },
    });
    expect(stderr).toContain('contracts/dist/cluster/operation.js');
    expect(stderr.includes('contracts/dist/checks/')).toBe(false);
  });

  test('every command that acts has examples', () => {
    const leaves = (command: Command): Command[] =>
      command.commands.length > 0 ? command.commands.flatMap(leaves) : [command];
    const bare = leaves(createProgram()).filter((command) => {
      let help = '';
      command.configureOutput({ writeOut: (more) => (help += more) }).outputHelp();
      return !/Examples:.*probectl /s.test(help);
    });
    expect(bare.map((command) => command.name())).toEqual([]);
  });

  test.each([
    ['--json', 2, 'usage'],
    ['--json statsu', 2, 'usage'],
    ['agent create x --json', 2, 'usage'],
    ['results shop --limit 0 --json', 2, 'usage'],
    ['apply -f gone.yaml --json', 2, 'invalid_check_file'],
    ['status --json', 3, 'no_server'],
  ])('`%s` exits %d with one JSON document', async (args, code, errorCode) => {
    expect(await probectl(args)).toMatchObject({ code, json: { error: { code: errorCode } } });
  });

  test('help is an answer too', async () => {
    const { code, json } = await probectl('apply --help --json');
    expect([code, json.help]).toEqual([0, expect.stringContaining('--prune')]);
  });

  test('a reader that leaves causes no error', async () => {
    const child = start('schema');
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
  });

  test('uses the local stack, and says so on standard error', async () => {
    const server = await scriptedServer(() => [200, { items: [], next: null }]);
    const stack = { token: 'local', regions: { a: { api: [server.url] } } };
    const files = { 'dev/stack.json': JSON.stringify(stack) };
    expect(await probectl('status', { files, env: { PROBECTL_DEV_DIR: 'dev' } })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('no checks yet'),
      stderr: 'Using the local stack in dev.\n',
    });
    expect(server.seen[0]?.headers.authorization).toBe('Bearer local');
  });
});

describe('probe', () => {
  test('exits 1 if any fails, and echoes no password or query', async () => {
    const { url } = await scriptedServer(() => [200, 'ok']);
    const secretUrl = `${url.replace('//', '//u:hunter2@')}/health?key=hunter2`;
    const { code, json, stdout } = await probectl(
      `probe ${secretUrl} ${await stoppedServer()} --json`,
    );
    expect(json.results).toMatchObject([
      { check: `${url}/health`, ok: true, status: 200 },
      { ok: false },
    ]);
    expect(stdout).not.toContain('hunter2');
    expect(code).toBe(1);
  });

  test('runs a file from standard input, with secrets from the environment', async () => {
    const { url, seen } = await scriptedServer(() => [200, 'ok']);
    const stdin = `checks: [{name: shop, target: "${url}", http: {headers: {X-Key: "\${secret:K}"}}}]`;
    const { code, stdout } = await probectl('probe -f -', {
      stdin,
      env: { PROBECTL_SECRET_K: 'k' },
    });
    expect(stdout).toMatch(/^CHECK +STATE +TOTAL.*\nshop +up .*HTTP 200\n$/);
    expect([code, seen[0]?.headers['x-key']]).toEqual([0, 'k']);
  });

  test('--timeout bounds a target that never answers', async () => {
    const { url } = await scriptedServer(() => 'hang');
    const { json } = await probectl(`probe ${url} --timeout 100ms --json`);
    expect(json.results[0].error.message).toMatch(/100 ?ms/);
  });
});

describe('apply', () => {
  test("prunes by the files' owner alone, and shows the difference", async () => {
    const changes = [
      { kind: 'check', name: 'db', action: 'update', fields: [{ field: 'timeout', to: '5s' }] },
      { kind: 'check', name: 'old', action: 'delete' },
    ];
    const server = await scriptedServer(() => [
      200,
      { dry_run: false, changes, unchanged: 0, warnings: ['Mind.'] },
    ]);
    const files = { 'c.yaml': `owner: pay\n${db}    owner: other\n` };
    expect(await probectl('apply -f c.yaml --prune', { url: server.url, files })).toMatchObject({
      code: 0,
      stdout:
        '~ check db\n    timeout: (not set) -> 5s\n- check old\n\nApplied: 1 updated, 1 deleted, 0 unchanged.\n',
      stderr: 'warning: Mind.\n',
    });
    expect(server.seen[0]?.body).toMatchObject({ prune_owners: ['pay'], dry_run: false });
  });

  test.each([
    ['is wrong', 'chekcs: []', 'invalid_check_file'],
    ['is empty', '', 'invalid_check_file'],
    ['has no owner to prune by', 'checks: []', 'prune_needs_owner'],
  ])('sends nothing when one file %s', async (_, content, code) => {
    const { url, seen } = await scriptedServer(() => [200, {}]);
    const files = { 'a.yaml': `owner: pay\n${db}`, 'b.yaml': content };
    expect(
      await probectl('apply -f a.yaml -f b.yaml --prune --json', { url, files }),
    ).toMatchObject({
      code: 2,
      json: { error: { code, problems: [{ file: 'b.yaml' }] } },
    });
    expect(seen).toEqual([]);
  });

  test("shows the server's objection at its line", async () => {
    const errors = [{ field: 'checks[0].name', message: '"db" belongs to "ops"' }];
    const { url } = await scriptedServer(() => problem(409, 'owner_conflict', { errors }));
    const { code, stderr } = await probectl('apply -f .', { url, files: { 'c.yaml': db } });
    expect(stderr).toContain('c.yaml:2:11: checks[0].name "db" belongs to "ops"');
    expect(code).toBe(1);
  });
});

test('export --owner gives only what that owner has, and never an empty file', async () => {
  const checks = [{ target: 'tcp://a:1', owner: 'pay', name: 'a', newer: 1 }, { name: 'b' }];
  const { url } = await scriptedServer(() => [200, { checks, channels: [] }]);
  expect((await probectl('export --owner pay', { url })).stdout).toBe(
    'version: 1\nowner: pay\nchecks:\n  - name: a\n    target: tcp://a:1\n    newer: 1\n',
  );
  expect(await probectl('export --owner pya', { url })).toMatchObject({ code: 1, stdout: '' });
});

test('status follows pages, keeps what it does not know, and exits 0 with checks down', async () => {
  const down = { name: 'z', state: 'down', reason: { message: '\u009b2J' }, by_location: [] };
  const paused = { name: 'a', state: 'paused', newer: true, by_location: [] };
  const { url } = await scriptedServer((request) =>
    request.url?.includes('cursor=two')
      ? [200, { items: [down], next: null, missing_regions: [] }]
      : [200, { items: [paused], next: 'two', missing_regions: ['us-east'] }],
  );
  const { code, json, stdout, stderr } = await probectl('status --json', { url });
  expect([code, json]).toEqual([0, { items: [down, paused], missing_regions: ['us-east'] }]);
  expect(stdout).not.toContain('\u009b');
  expect(stderr).toContain('us-east did not answer');
});

test('results puts the name and filters into the request as text', async () => {
  const { url, seen } = await scriptedServer(() => [200, { items: [], next: null }]);
  await probectl('results a?b#c --limit 5 --location EU', { url });
  expect(seen[0]?.url).toBe('/v1/checks/a%3Fb%23c/results?location=eu&limit=5');
});

test("agent run has the agent's own errors and exit code", async () => {
  const stderr = expect.stringContaining('PROBECTL_AGENT_TOKEN');
  expect(await probectl('agent run')).toMatchObject({ code: 2, stderr });
  expect(await probectl('agent run --json')).toMatchObject({
    code: 2,
    stderr,
    json: { exit_code: 2 },
  });
});
