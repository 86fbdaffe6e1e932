import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Link, scratchDir, waitFor } from '@probectl/devstack/testing';
import { assignment, nameOf, serve, startAgent, startIngest, TOKEN } from './agent.fixture.ts';

async function startTarget() {
  const target = { hits: 0 };
  return Object.assign(target, await serve((_, response) => response.end(`${++target.hits}`)));
}

async function settingsFor(...ingests) {
  return {
    PROBECTL_INGEST_URL: ingests.map(({ port }) => `http://127.0.0.1:${port}/`).join(),
    PROBECTL_DATA_DIR: await scratchDir(),
  };
}

const unavailable = (response) => response.writeHead(503).end();

test('wrong settings are all listed, without their values', async () => {
  const { code, stderr } = await startAgent({
    PROBECTL_INGEST_URL: 'http://me:hunter2@127.0.0.1',
    PROBECTL_AGENT_TOKEN: ' ',
    PROBECTL_AGENT_ALLOW: '10/8',
    PROBECTL_INGEST_RESOLVER: '127.0.0.1:0',
  }).exited;
  expect(code).toBe(2);
  expect(stderr).toMatch(/INGEST_URL[^]*INGEST_RESOLVER[^]*AGENT_TOKEN[^]*AGENT_ALLOW/);
  expect(stderr).not.toContain('hunter2');
});

test('new and changed checks report without waiting for their interval', async () => {
  const { url } = await startTarget();
  const daily = { interval: '1d' };
  const checks = [
    assignment(url, daily),
    assignment(url, { ...daily, from_the_future: true }),
    assignment('tcp://127.0.0.2:1', daily),
  ];
  const ingest = await startIngest(checks);
  const agent = startAgent(await settingsFor(ingest));
  await waitFor('three results', () => ingest.results.length >= 3);
  const first = checks.map(({ id }) => ingest.results.find(({ check_id }) => check_id === id));
  expect(first.map(({ outcome }) => `${outcome.state} ${outcome.error?.code}`)).toEqual([
    'up undefined',
    'unknown check_not_understood',
    'unknown address_not_allowed',
  ]);

  ingest.assign([
    { ...checks[0], revision: 2, check: { ...checks[0].check, expect: { status: 404 } } },
  ]);
  const changed = await waitFor('the change', () =>
    ingest.results.find((r) => r.check_revision === 2),
  );
  expect(changed.outcome.state).toBe('down');
  expect(changed.slot_ms).toBeGreaterThan(first[0].slot_ms);
  expect(await agent.end('SIGTERM')).toEqual({ code: 0, stderr: '' });
  // No receipt asked for anything to be kept.
  expect(readdirSync(agent.logged('started').data_dir).join()).not.toContain('kept');
});

test('after kill -9 with no ingest, it goes on probing, loses nothing spooled and repeats no slot', async () => {
  const target = await startTarget();
  const ingest = await startIngest(Array.from({ length: 10 }, () => assignment(target.url)));
  ingest.intercept = (response, batch) => batch && unavailable(response);
  const settings = await settingsFor(ingest);
  const first = startAgent(settings);
  await waitFor('refused batches', () => ingest.batches.length >= 2);
  await first.end('SIGKILL');
  const spooled = ingest.batches.flat();

  ingest.intercept = unavailable;
  const hits = target.hits;
  const second = startAgent(settings);
  await waitFor('probes from the cache', () => target.hits >= hits + 10);
  expect(second.logged('assigned checks').source).toBe('disk');
  const rival = await startAgent(settings).exited;
  expect(rival).toEqual({ code: 2, stderr: expect.stringContaining('Another agent is using') });

  ingest.intercept = () => false;
  await waitFor('the backlog', () => ingest.results.length > 10);
  await second.end('SIGTERM');
  expect(ingest.results).toEqual(expect.arrayContaining(spooled));
  const distinct = new Set(ingest.results.map((result) => JSON.stringify(result)));
  expect(new Set(ingest.results.map(nameOf)).size).toBe(distinct.size);
  for (const name of readdirSync(settings.PROBECTL_DATA_DIR)) {
    const path = join(settings.PROBECTL_DATA_DIR, name);
    expect(readFileSync(path, 'latin1')).not.toContain(TOKEN);
    expect(statSync(path).mode & 0o077).toBe(0);
  }
});

test("when an ingest is lost, the next gets each check's newest result", async () => {
  const checks = [assignment((await startTarget()).url, { interval: '1d' })];
  const [near, far] = [await startIngest(checks), await startIngest(checks)];
  const link = await Link.open({ port: near.port });
  const agent = startAgent(await settingsFor(link, far));
  await waitFor('a receipt', () => agent.logged('Using this ingest for results'));
  await link.close();
  expect(await waitFor('the result again', () => far.results[0])).toEqual(near.results.at(-1));
  await agent.end('SIGTERM');
});

test('a full disk stops neither probes nor reports', async () => {
  const { url } = await startTarget();
  const ingest = await startIngest([assignment(url)]);
  const agent = startAgent(await settingsFor(ingest), { fileBlocks: '100' });
  await waitFor('the disk to fill', () => agent.logged('cannot be written'));
  const fullAtMs = Date.now();
  await waitFor('a later result', () => ingest.results.some(({ slot_ms }) => slot_ms > fullAtMs));
  expect((await agent.end('SIGTERM')).code).toBe(0);
});

test('a probe that timed out while the agent was frozen is unknown', async () => {
  const frozen = Promise.withResolvers();
  const { url } = await serve((_, response) => {
    agent.child.kill('SIGSTOP');
    frozen.resolve(response);
  });
  const ingest = await startIngest([assignment(url, { interval: '1d', timeout: '1s' })]);
  const agent = startAgent(await settingsFor(ingest));
  await frozen.promise;
  setTimeout(() => agent.child.kill('SIGCONT'), 1_200);
  const { outcome } = await waitFor('the result', () => ingest.results[0]);
  expect(outcome).toMatchObject({ state: 'unknown', error: { code: 'agent_stalled' } });
  await agent.end('SIGKILL');
});

test('probes past the bound are unknown', async () => {
  const { url } = await serve(() => {});
  const checks = [1, 2, 3].map(() => assignment(url, { interval: '1d', timeout: '1m' }));
  const ingest = await startIngest(checks);
  const agent = startAgent({ ...(await settingsFor(ingest)), PROBECTL_AGENT_MAX_PROBES: '2' });
  await waitFor('a result', () => ingest.results[0]);
  expect((await agent.end('SIGTERM')).code).toBe(0);
  expect(ingest.results.map(({ outcome }) => outcome.error.code)).toEqual(['agent_overloaded']);
});

test('it leaves a refusing and a blackholed ingest, for assignments and results alike', async () => {
  const { url } = await startTarget();
  const [near, far] = [await startIngest(), await startIngest()];
  const link = await Link.open({ port: near.port });
  const agent = startAgent(await settingsFor({ port: 1 }, link, far));
  await waitFor('a long poll', () => near.polls >= 2);
  link.blackhole();
  far.assign([assignment(url, { interval: '1d' })]);
  await waitFor('a result at the far ingest', () => far.results[0]);
  expect(near.batches).toEqual([]);
  await agent.end('SIGKILL');
  await link.close();
});

test('SIGTERM sends what is left, and ends even if ingest is frozen', async () => {
  let agent;
  const { url } = await serve((_, response) => response.end(() => agent.child.kill('SIGTERM')));
  const ingest = await startIngest([assignment(url, { interval: '1d' })]);
  agent = startAgent(await settingsFor(ingest));
  expect((await agent.exited).code).toBe(0);
  expect(ingest.results).toHaveLength(1);

  ingest.intercept = (_, batch) => batch;
  const settings = await settingsFor(ingest);
  agent = startAgent(settings);
  expect((await agent.exited).code).toBe(0);
  ingest.intercept = () => false;
  agent = startAgent(settings);
  await waitFor('the result that was kept', () => ingest.results.length === 2);
  await agent.end('SIGKILL');
});

test('a revoked token is explained once, and each token has its own default folder', async () => {
  const home = await scratchDir();
  const { url } = await startIngest();
  const folders = [];
  for (const token of ['revoked-1', 'revoked-2']) {
    const agent = startAgent({ HOME: home, PROBECTL_INGEST_URL: url, PROBECTL_AGENT_TOKEN: token });
    await waitFor('the explanation', () => agent.logged('revoked'));
    await agent.end('SIGTERM');
    expect(JSON.stringify(agent.logs)).not.toContain(token);
    folders.push(agent.logged('started').data_dir);
  }
  expect(new Set(folders.filter((folder) => folder.startsWith(home))).size).toBe(2);
});

test('an agent that is given a folder needs no home', async () => {
  const homeless = `import os from 'node:os'; os.homedir = () => { throw new Error('ENOENT'); };`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(homeless)}`;
  const agent = startAgent({ ...(await settingsFor(await startIngest())), NODE_OPTIONS });
  await waitFor('a start or an exit', () => agent.logged('started') ?? agent.child.exitCode);
  expect(await agent.end('SIGTERM')).toEqual({ code: 0, stderr: '' });
});

test('what a lost region had not backed up is sent to the survivor, even after kill -9', async () => {
  const checks = [assignment((await startTarget()).url)];
  const [lost, survivor] = [await startIngest(checks), await startIngest(checks)];
  [lost.log, survivor.log] = ['east', 'west'];
  const settings = await settingsFor(lost);
  const first = startAgent(settings);
  await waitFor('three batches', () => lost.remarks.length >= 3);
  await first.end('SIGKILL');

  survivor.order = ({ log, first: sequence }) => {
    if (log === 'west') return { log, through: 0, action: 'keep' };
    return sequence === 1
      ? { log, through: 1, action: 'release' }
      : { log, through: 1e9, action: 'resend' };
  };
  const second = startAgent({ ...settings, PROBECTL_INGEST_URL: survivor.url });
  const [backedUp, ...rest] = lost.batches;
  await waitFor('the results again', () => {
    expect(survivor.results).toEqual(expect.arrayContaining(rest.flat()));
    return true;
  });
  await second.end('SIGTERM');
  expect(survivor.results).not.toContainEqual(backedUp[0]);
});
