import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ConfigurationError } from '@probectl/contracts';
import type { KeeperConfig } from '../config/config.ts';

type Program = 'postgres' | 'initdb' | 'pg_basebackup';

/** PostgreSQL's programs inherit neither the keeper's secrets nor stray PG* variables. */
export function programEnvironment(): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C' };
}

export function programPath({ postgres }: KeeperConfig, program: Program): string {
  return postgres.binDir ? join(postgres.binDir, program) : program;
}

export async function runProgram(
  config: KeeperConfig,
  program: Program,
  args: readonly string[],
  signal: AbortSignal,
): Promise<string> {
  try {
    const options = { env: programEnvironment(), cwd: config.dataDir, signal };
    return (await promisify(execFile)(programPath(config, program), args, options)).stdout;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(`${program} failed: ${stderr?.trim().slice(0, 1_000) || message}`);
  }
}

export async function requireSupportedVersion(
  config: KeeperConfig,
  signal: AbortSignal,
): Promise<void> {
  const banner = await runProgram(config, 'postgres', ['--version'], signal).catch(
    (error: Error) => error.message,
  );
  if (/\(PostgreSQL\) 1[5-8]/.test(banner)) return;
  throw new ConfigurationError([
    `PROBECTL_POSTGRES_BIN must hold PostgreSQL 15 to 18; found: ${banner.trim()}`,
  ]);
}
