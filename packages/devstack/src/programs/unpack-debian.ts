import { execFile } from 'node:child_process';
import { existsSync, globSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { DevstackError, hasCode, messageOf } from '../devstack-error.ts';
import { toolsFolder } from './tools-folder.ts';

const STEP_TIMEOUT_MS = 15 * 60_000;

export interface UnpackOptions {
  readonly onProgress?: (step: string) => void;
  readonly signal?: AbortSignal;
}

export interface Unpacked {
  readonly homeDir: string;
  /** The packages' programs, each set to find the unpacked libraries. `findProgram` looks here. */
  readonly binDir: string;
  /** The packages' files, laid out as they would be under `/`. */
  readonly rootDir: string;
}

/** Package names, or a choice of them made from those that the system's sources offer. */
export type PackageChoice = readonly string[] | ((offered: Set<string>) => readonly string[]);

/**
 * Unpacks Debian packages, and the dependencies this machine lacks, into `.tools/NAME`, unless that
 * exists. It needs no root, runs no package's scripts, and leaves apt's own state alone.
 */
export async function unpackDebianPackages(
  name: string,
  packages: PackageChoice,
  options: UnpackOptions = {},
): Promise<Unpacked> {
  const home = join(toolsFolder(), name);
  const unpacked = { homeDir: home, binDir: join(home, 'bin'), rootDir: join(home, 'root') };
  if (existsSync(home)) return unpacked;

  await mkdir(toolsFolder(), { recursive: true });
  const work = await mkdtemp(join(toolsFolder(), '.unpacking-'));
  try {
    const named = await download(work, packages, options);
    options.onProgress?.(`unpacking into ${home}`);
    await extract(work, named, options.signal);
    // The folder appears whole or not at all. If another set-up got there first, its copy serves.
    await rename(join(work, 'result'), home).catch((error: unknown) => {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
    });
    return unpacked;
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

async function download(
  work: string,
  packages: PackageChoice,
  { onProgress, signal }: UnpackOptions,
): Promise<readonly string[]> {
  await mkdir(join(work, 'lists/partial'), { recursive: true });
  await mkdir(join(work, 'archives/partial'), { recursive: true });
  // The system's hooks would act on the system's state.
  const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'];
  await writeFile(
    join(work, 'apt.conf'),
    hooks.map((hook) => `#clear APT::Update::${hook};\n`).join(''),
  );
  const settings = [
    `Dir::State::Lists=${join(work, 'lists')}`,
    `Dir::State::extended_states=${join(work, 'extended_states')}`,
    `Dir::Cache=${work}`,
    'Dir::Cache::Archives=archives',
    'Dir::Cache::pkgcache=pkgcache.bin',
    `Dir::Log=${work}`,
    `APT::Sandbox::User=${userInfo().username}`,
    'Debug::NoLocking=true',
    'Acquire::Languages=none',
    'Acquire::Retries=3',
  ].map((setting) => `--option=${setting}`);
  const apt = (program: string, ...args: string[]): Promise<string> =>
    run(program, ['--config-file', join(work, 'apt.conf'), ...settings, ...args], signal);

  onProgress?.('reading the package lists');
  // One broken source fails the update, though the others may have all that is needed.
  const updateFailure = await apt('apt-get', '--error-on=any', 'update').then(
    () => undefined,
    (error: unknown) => error,
  );
  try {
    const named =
      typeof packages === 'function'
        ? packages(new Set((await apt('apt-cache', 'pkgnames')).split('\n')))
        : packages;
    onProgress?.(`downloading ${named.join(', ')} and missing dependencies`);
    const only = ['--download-only', '--reinstall', '--no-install-recommends', '--yes'];
    await apt('apt-get', 'install', ...only, '--', ...named);
    return named;
  } catch (error) {
    throw updateFailure ?? error;
  }
}

async function extract(
  work: string,
  named: readonly string[],
  signal: AbortSignal | undefined,
): Promise<void> {
  const root = join(work, 'result/root');
  const bin = join(work, 'result/bin');
  await mkdir(bin, { recursive: true });
  const programs: string[] = [];
  for (const archive of await readdir(join(work, 'archives'))) {
    const [owner = ''] = archive.split('_');
    // A newer C library cannot be used with the system's loader.
    if (!archive.endsWith('.deb') || owner === 'libc6') continue;
    const files = await run('dpkg-deb', ['-X', join(work, 'archives', archive), root], signal);
    if (named.includes(owner))
      programs.push(...(files.match(/^\.[\w./+-]*\/s?bin\/[\w.+-]+$/gm) ?? []));
  }
  const libraries = globSync('{usr/,}lib/*-linux-gnu*', { cwd: root });
  for (const program of programs) {
    await writeFile(join(bin, basename(program)), launcher(program, libraries), { mode: 0o755 });
  }
}

/** Its paths are relative to itself, so the checkout can be moved. */
function launcher(program: string, libraries: readonly string[]): string {
  const search = [...libraries, 'usr/lib'].map((folder) => `$root/${folder}`).join(':');
  return [
    '#!/bin/sh',
    'root="${0%/*}/../root"',
    `LD_LIBRARY_PATH="${search}\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" exec "$root/${program}" "$@"`,
    '',
  ].join('\n');
}

async function run(file: string, args: string[], signal: AbortSignal | undefined): Promise<string> {
  try {
    const limits = { timeout: STEP_TIMEOUT_MS, maxBuffer: 64 * 1024 * 1024, signal };
    return (await promisify(execFile)(file, args, limits)).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const said = (error as { stderr?: string }).stderr?.trim().split('\n').slice(-3).join('\n');
    throw new DevstackError('unpack_failed', `${file} failed: ${said || messageOf(error)}`);
  }
}
