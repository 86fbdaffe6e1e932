/* oxlint-disable jest/no-standalone-expect -- tests call these methods */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@probectl/devstack/testing';
import pg from 'pg';
import { client, PROBECTL, start } from './probectl.fixture.ts';
import { Stack } from './stack.fixture.ts';

const PATIENCE = { timeoutMs: 90_000 };

export const regionOf = (node) => node.split('/')[0];
export const otherRegion = (node) => (regionOf(node) === 'us-east' ? 'eu-west' : 'us-east');
export const siblingOf = (node) => node.replace(/\d$/, (number) => 3 - number);
export const acrossFrom = (node) => `${otherRegion(node)}/${node.split('/')[1]}`;

/** A stack, with what a drill needs to move its primary, hold that at a step, and judge the result. */
export class ClusterStack extends Stack {
  static override async up(...args) {
    const stack = new ClusterStack((await Stack.prepare()).dir);
    const none = await stack.write('none.yaml', 'owner: drill\nchecks: []');
    return stack.up('--checks', none, ...args);
  }

  async [Symbol.asyncDispose]() {
    await this.run('dev', 'down');
  }

  get nodes() {
    return Object.keys(this.file.postgres);
  }

  admin(region) {
    return client(this.file.regions[region].admin, this.file.admin_token);
  }

  keeper(node) {
    return client(this.file.postgres[node].keeper, this.file.keeper_token);
  }

  async report(node) {
    return (await this.keeper(node)('GET', '/v1/node')).json;
  }

  async pid(name) {
    return (await this.refresh()).processes[name].pid;
  }

  postmasterPid(node) {
    return Number.parseInt(readFileSync(join(this.dir, node, 'postgres/postmaster.pid'), 'utf8'));
  }

  async log(name) {
    return readFileSync((await this.refresh()).processes[name].log, 'utf8');
  }

  /** Waits for one open primary from which all the other `nodes` stream, with nothing under way. */
  healthy(nodes = this.nodes) {
    const look = async () => {
      const reports = await Promise.all(nodes.map((node) => this.report(node)));
      const primary = reports.find(({ data }) => data?.role === 'primary');
      const { epoch } = primary.server.term;
      const seen = reports.map(({ node, phase, detail, server, upstream, operation }) => ({
        node,
        phase: detail ?? phase,
        epoch: server?.term?.epoch,
        upstream,
        serves:
          node === primary.node
            ? !server.read_only && !server.in_recovery && server.mode === 'open'
            : server?.streaming &&
              primary.server.standbys.some((s) => s.node === node && s.state === 'streaming'),
        busy: ['running', 'decided', 'rolling_back'].includes(operation?.state),
      }));
      expect(seen).toEqual(
        nodes.map((node) => ({
          node,
          phase: 'running',
          epoch,
          upstream: node === primary.node ? undefined : primary.node,
          serves: true,
          busy: false,
        })),
      );
      return { primary: primary.node, epoch };
    };
    return waitFor('a healthy shard', look, PATIENCE);
  }

  /** Waits until preflight passes. It rightly refuses a standby that is still catching up. */
  fitFor(to) {
    const passes = async () => {
      const reply = await this.admin('us-east')('POST', '/v1/cluster/switchover', {
        to,
        dry_run: true,
      });
      if (reply.status !== 200) throw new Error(reply.text);
      return reply.json.plan;
    };
    return waitFor(`${to} to be fit`, passes, PATIENCE);
  }

  /** Switches over, expecting the CLI's success to mean that the old primary streams again. */
  async switchTo(to, ...flags) {
    const { json } = await this.must('cluster', 'switchover', '--to', to, '--json', ...flags);
    expect(json).toMatchObject({ state: 'switched', epoch: json.from_epoch + 1 });
    expect(await this.report(json.from)).toMatchObject({
      upstream: json.to,
      server: { streaming: true },
    });
    return json;
  }

  /** The CLI in the background. `ended` gives its exit code and all that it printed. */
  launch(...args) {
    const cli = start(PROBECTL, args, { PROBECTL_DEV_DIR: this.dir });
    const closed = new Promise((resolve) => cli.child.on('close', resolve));
    return {
      child: cli.child,
      output: () => cli.output,
      ended: closed.then((code) => ({ code, output: cli.output })),
    };
  }

  /** Watches the record of the next operation that `node` takes part in. Call it before starting one. */
  async nextOperation(node) {
    const latest = async (at) => (await this.keeper(at)('GET', '/v1/operations')).json.items[0];
    const before = (await latest(node))?.id;
    return async (what, holds, at = node) => {
      // Not waitFor, whose pauses grow to longer than some steps.
      for (const endMs = performance.now() + PATIENCE.timeoutMs; ; await sleep(10)) {
        const operation = await latest(at).catch(() => undefined);
        if (operation && operation.id !== before && holds(operation)) return operation;
        if (performance.now() > endMs)
          throw new Error(`No operation came to ${what}: ${JSON.stringify(operation)}`);
      }
    };
  }

  /** A superuser's session that stays open. */
  async session(node) {
    const session = new pg.Client({
      connectionString: this.file.postgres[node].url,
      connectionTimeoutMillis: 10_000,
    });
    await session.on('error', () => {}).connect();
    return Object.assign(session, { [Symbol.asyncDispose]: () => session.end() });
  }

  /**
   * Starts a switchover through the CLI and holds it at a step by real means, until `release`. The
   * steps inside the pause have deadlines of a few seconds, at which it rolls back; the later ones wait.
   */
  async holdAt(step: 'announce' | 'drain' | 'seal' | 'decided' | 'promoting', to, ...flags) {
    const { from } = await this.fitFor(to);
    const watch = await this.nextOperation(from);
    const keeperPid = await this.pid(to);
    const [{ pid: replayPid }] = await this.sql(
      to,
      `SELECT pid FROM pg_stat_activity WHERE backend_type = 'startup'`,
    );
    const [state, barrier] = await Promise.all([this.session(from), this.session(from)]);
    await state.query('BEGIN; SELECT FROM cluster_state FOR SHARE');
    // Writes pass this mode, and the drain can neither pass it nor evict it.
    await barrier.query('BEGIN; LOCK cluster_barrier IN ROW EXCLUSIVE MODE');
    const cli = this.launch('cluster', 'switchover', '--to', to, ...flags);
    const { id } = await watch('its first step', reached('announce'));
    // Disposable, so that a test that fails does not leave the shard held for those after it.
    const held = (release) => ({
      id,
      from,
      cli,
      watch,
      release,
      [Symbol.asyncDispose]: async () => release(),
    });
    if (step === 'announce') return held(() => Promise.all([state.end(), barrier.end()]));

    await state.end();
    await watch('the drain', reached('drain'));
    // A polite end would wait for a server that may be frozen by then.
    if (step === 'drain') return held(() => barrier.connection.stream.destroy());

    signal(step === 'seal' ? replayPid : keeperPid, 'SIGSTOP');
    await barrier.end();
    await watch('the seal', reached('seal'));
    if (step === 'seal') return held(() => signal(replayPid, 'SIGCONT'));

    await watch('the decision', reached('promote'));
    if (step === 'decided') return held(() => signal(keeperPid, 'SIGCONT'));

    signal(replayPid, 'SIGSTOP');
    signal(keeperPid, 'SIGCONT');
    await waitFor('the request to promote', () =>
      existsSync(join(this.dir, to, 'postgres/promote')),
    );
    return held(() => signal(replayPid, 'SIGCONT'));
  }

  async alterSystem(nodes, change) {
    for (const node of nodes) {
      await this.sql(node, `ALTER SYSTEM ${change}`);
      await this.sql(node, 'SELECT pg_reload_conf()');
    }
  }
}

/** For `nextOperation`: the step has begun. */
export const reached =
  (name) =>
  ({ steps }) =>
    steps.some((step) => step.name === name);

/** The process may have been killed meanwhile. */
export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
