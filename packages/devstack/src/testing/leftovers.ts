import { spawn } from 'node:child_process';
import { mkdtemp } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { identify, type ProcessIdentity } from '../processes/process-table.ts';

export type Leftover = { readonly folder: string } | { readonly process: ProcessIdentity };

let reaper: Socket | undefined;

/** The reaper acts when its input closes, which the kernel sees to even after `kill -9`. */
function tellReaper(leftover: Leftover): void {
  if (!reaper) {
    const main = join(import.meta.dirname, `reaper-main${extname(import.meta.filename)}`);
    const child = spawn(process.execPath, [main], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
      env: { PATH: process.env.PATH },
    });
    child.unref();
    reaper = (child.stdin as Socket).unref();
  }
  reaper.write(`${JSON.stringify(leftover)}\n`);
}

/** A new empty folder, removed when this process ends. */
export async function scratchDir(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'probectl-'));
  tellReaper({ folder });
  return folder;
}

/** Has a process and its descendants killed when this process ends, if they still live. */
export function killAtExit(pid: number | undefined): void {
  const identity = identify(pid);
  if (identity) tellReaper({ process: identity });
}
