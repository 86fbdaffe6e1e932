import { execFile } from 'node:child_process';
import { request, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { LIMITS, RESULTS_PATH, type CheckPage, type CheckView } from '@probectl/contracts';
import { readStackFile, type StackFile } from '@probectl/devstack';
import { killAtExit, scratchDir, waitFor } from '@probectl/devstack/testing';
import pg from 'pg';
import { keptConnections } from './connections.ts';
import { TAKE_NAMES, type Store } from './writers.ts';

const PROBECTL = join(import.meta.dirname, '../../node_modules/.bin/probectl');

interface Call {
  /** By default the first. */
  readonly region?: string;
  /** By default POST with a body, and GET without. */
  readonly method?: string;
  readonly body?: object | undefined;
}

/** Our side of a benchmark: the default local stack, driven through the CLI and the HTTP API. */
export class LocalStack {
  readonly dir: string;
  #file: StackFile;
  readonly #agent = keptConnections();

  static up(...options: string[]): Promise<LocalStack> {
    return LocalStack.upWith({}, ...options);
  }

  static async upWith(settings: NodeJS.ProcessEnv, ...options: string[]): Promise<LocalStack> {
    const dir = join(await scratchDir(), 'stack');
    await probectl(dir, ['dev', 'up', '--detach', ...options], settings);
    const file = await readStackFile(dir);
    if (!file) throw new Error('`dev up` left no stack file');
    killAtExit(file.supervisor.pid);
    return new LocalStack(dir, file);
  }

  private constructor(dir: string, file: StackFile) {
    this.dir = dir;
    this.#file = file;
  }

  get file(): StackFile {
    return this.#file;
  }

  async refresh(): Promise<StackFile> {
    return (this.#file = (await readStackFile(this.dir)) ?? this.#file);
  }

  api<T>(path: string, call: Call = {}): Promise<T> {
    const { regions, token } = this.#file;
    const { api } = regions[call.region ?? ''] ?? Object.values(regions)[0] ?? {};
    return this.#send(`${api?.[0]}${path}`, token, call);
  }

  async everyCheck(): Promise<CheckView[]> {
    const checks: CheckView[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const page: CheckPage = await this.api(
        `/v1/checks?limit=1000${cursor && `&cursor=${cursor}`}`,
      );
      checks.push(...page.items);
      cursor = page.next;
    }
    return checks;
  }

  /** Sends results as the agent with this token would. */
  async report(region: string, token: string, results: readonly object[]): Promise<void> {
    const url = `${this.#file.regions[region]?.ingest[0]}${RESULTS_PATH}`;
    for (let sent = 0; sent < results.length; sent += LIMITS.resultsPerBatch) {
      const body = { results: results.slice(sent, sent + LIMITS.resultsPerBatch) };
      await waitFor('a receipt', () => this.#send(url, token, { body }), { timeoutMs: 60_000 });
    }
  }

  /** Resolves to what the command printed, and rejects if it fails. */
  run(...args: string[]): Promise<string> {
    return probectl(this.dir, args);
  }

  /** Shares the writers among the APIs of these regions. */
  store(...regions: string[]): Store {
    const apis = regions.flatMap((region) => this.#file.regions[region]?.api ?? []);
    return {
      write: (body, writer) =>
        this.#send(`${apis[writer % apis.length]}/v1/checks`, this.#file.token, { body }),
      takeNames: async () => {
        const nodes = Object.values(this.#file.postgres).filter(({ region }) =>
          regions.includes(region),
        );
        return (await Promise.all(nodes.map(({ url }) => takeNamesIfPrimary(url)))).flat();
      },
    };
  }

  async down(): Promise<void> {
    this.#agent.destroy();
    await this.run('dev', 'down');
  }

  async #send<T>(url: string, token: string, { body, method }: Call): Promise<T> {
    const options = {
      method: method ?? (body ? 'POST' : 'GET'),
      agent: this.#agent,
      headers: {
        authorization: `Bearer ${token}`,
        ...(body && { 'content-type': 'application/json' }),
      },
      signal: AbortSignal.timeout(90_000),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request(url, options, resolve).on('error', ({ message }) => {
        const socket = sent.reusedSocket ? 'a reused' : 'a new';
        reject(new Error(`${options.method} ${url}, on ${socket} socket: ${message}`));
      });
      sent.end(JSON.stringify(body));
    });
    const reply = await text(response);
    if ((response.statusCode ?? 0) >= 300) throw new Error(`${response.statusCode} ${reply}`);
    return (reply && JSON.parse(reply)) as T;
  }
}

async function takeNamesIfPrimary(url: string): Promise<string[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    if ((await client.query('SELECT WHERE pg_is_in_recovery()')).rowCount) return [];
    return (await client.query<{ name: string }>(TAKE_NAMES)).rows.map(({ name }) => name);
  } finally {
    await client.end();
  }
}

async function probectl(
  dir: string,
  args: string[],
  settings: NodeJS.ProcessEnv = {},
): Promise<string> {
  // The caller's own PROBECTL_* settings must not steer a benchmark.
  const { PATH, TMPDIR, PROBECTL_TOOLS_DIR } = process.env;
  const env = { PATH, TMPDIR, PROBECTL_TOOLS_DIR, PROBECTL_DEV_DIR: dir, ...settings };
  return (await promisify(execFile)(PROBECTL, args, { env })).stdout;
}
