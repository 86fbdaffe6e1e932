import { join } from 'node:path';
import { findPostgres, unpackDebianPackages } from '@probectl/devstack/programs';
import { handOver, scratchDir, ScratchProcess, withoutRoot } from '@probectl/devstack/testing';

export { clearDeadPostgres } from '@probectl/devstack/testing';
export type { ScratchProcess };

const PACKAGES = ['patroni', 'python3-etcd', 'etcd-server', 'haproxy', 'pgbouncer', 'tini'];
/** Always unpacked whole: the machine's own Python may be missing, partial or not Debian's. */
const PYTHON = /^(python3-minimal|(lib)?python3\.\d+-(minimal|stdlib))$/;
const MODULES = 'usr/lib/python3/dist-packages';

export interface Programs {
  readonly postgresBinDir: string;
  /** Neither it nor anything it starts outlives this process. */
  start(
    name: 'etcd' | 'haproxy' | 'pgbouncer' | 'patroni' | 'patronictl',
    args: string[],
  ): ScratchProcess;
}

/** Debian's builds of the peers, downloaded into `.tools` the first time. */
export async function peerPrograms(): Promise<Programs> {
  const postgres = findPostgres();
  if (!postgres) throw new Error('PostgreSQL was not found. Run `npm run setup`.');
  const { binDir, rootDir } = await unpackDebianPackages('patroni', (offered) => [
    ...PACKAGES,
    ...[...offered].filter((name) => PYTHON.test(name)),
  ]);
  const home = await ownedDir();
  const env = {
    HOME: home,
    LC_ALL: 'C.UTF-8',
    PYTHONPATH: `${join(rootDir, MODULES)}:/${MODULES}`,
    // Unpacked modules have no bytecode, and compiling them at each start would slow the peer.
    PYTHONPYCACHEPREFIX: home,
    ...(process.arch === 'arm64' && { ETCD_UNSUPPORTED_ARCH: 'arm64' }),
  };
  return {
    postgresBinDir: postgres.binDir,
    start(name, args) {
      const program = name.startsWith('patroni')
        ? [join(binDir, 'python3'), join(rootDir, 'usr/bin', name)]
        : [join(binDir, name)];
      // Patroni detaches its PostgreSQL. Tini adopts it, so that a node stays one tree to kill.
      const command = { file: join(binDir, 'tini'), args: ['-s', '--', ...program, ...args] };
      return new ScratchProcess(name, withoutRoot(command, [home, postgres.binDir]), env);
    },
  };
}

/** A scratch folder that the peers' user may write. */
export async function ownedDir(): Promise<string> {
  const dir = await scratchDir();
  handOver(dir);
  return dir;
}
