import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** Process ids are reused. With its start time, an id names one process for good. */
export interface ProcessIdentity {
  readonly pid: number;
  readonly started: string;
}

export interface ProcessEntry extends ProcessIdentity {
  readonly parentPid: number;
  readonly groupId: number;
  readonly stopped: boolean;
}

const LINUX = process.platform === 'linux';
/** Linux counts start times from boot. */
const BOOT_ID = LINUX ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() : '';

/** Every live process. Zombies are left out: they hold nothing, and may never be reaped. */
export function listProcesses(): ProcessEntry[] {
  if (!LINUX) return askPs();
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readStat(+name)) || []);
}

export function describeProcess(pid: number): ProcessEntry | undefined {
  return LINUX ? readStat(pid) : askPs().find((entry) => entry.pid === pid);
}

export function identify(pid: number | undefined): ProcessIdentity | undefined {
  const entry = pid === undefined ? undefined : describeProcess(pid);
  return entry && { pid: entry.pid, started: entry.started };
}

export function ownIdentity(): ProcessIdentity {
  const identity = identify(process.pid);
  if (!identity) throw new Error("This system's process table cannot be read");
  return identity;
}

export function isAlive({ pid, started }: ProcessIdentity): boolean {
  return describeProcess(pid)?.started === started;
}

function readStat(pid: number): ProcessEntry | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // The name may hold spaces and brackets; proc(5)'s third field follows its last bracket.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parentPid, groupId] = fields;
  // A dying process shows as a zombie while its other threads still hold its sockets.
  if (state === 'X' || (state === 'Z' && Number(fields[17]) <= 1)) return undefined;
  return {
    pid,
    started: `${BOOT_ID}/${fields[19]}`,
    parentPid: Number(parentPid),
    groupId: Number(groupId),
    stopped: state === 'T',
  };
}

function askPs(): ProcessEntry[] {
  const table = execFileSync('/bin/ps', ['-axo', 'pid=,ppid=,pgid=,stat=,lstart='], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return table.split('\n').flatMap((line) => {
    const [pid, parentPid, groupId, state, ...started] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      started: started.join(' '),
      parentPid: Number(parentPid),
      groupId: Number(groupId),
      stopped: state.startsWith('T'),
    };
  });
}
