import { join } from 'node:path';
import { freePort, waitFor } from '@probectl/devstack/testing';
import { writeOwned, type Patroni } from './patroni.ts';
import { ownedDir } from './programs.ts';

export interface Proxy {
  readonly port: number;
  stop(): Promise<void>;
}

/** HAProxy before the leader. One check decides, and a node that fails it loses its sessions. */
export async function startHaproxy(patroni: Patroni): Promise<Proxy> {
  const [file, port] = [join(await ownedDir(), 'haproxy.cfg'), await freePort()];
  const servers = patroni.members.map(
    (member) => `  server ${member.name} 127.0.0.1:${member.port} check port ${member.apiPort}\n`,
  );
  await writeOwned(
    file,
    `global
  maxconn 200
listen leader
  bind 127.0.0.1:${port}
  mode tcp
  timeout connect 2s
  timeout check 5s
  timeout client 30m
  timeout server 30m
  retries 0
  option httpchk OPTIONS /primary
  default-server inter 100ms fall 1 rise 1 on-marked-down shutdown-sessions
${servers.join('')}`,
  );
  const haproxy = await patroni.attach('haproxy', ['-db', '-f', file], port);
  // It takes every node for the leader until their first checks, and deals connections out in turn.
  await waitFor('HAProxy to drop the standbys', async () => {
    const answers = patroni.members.map(() =>
      patroni.query({ port }, 'SELECT WHERE pg_is_in_recovery()'),
    );
    return (await Promise.all(answers)).flat().length === 0;
  });
  return { port, stop: () => haproxy.kill() };
}
