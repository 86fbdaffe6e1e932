import { isIP } from 'node:net';
import type { Target } from '@probectl/contracts';
import dnsPacket from 'dns-packet';
import { NameResolver } from '../network/name-resolver.ts';
import { permittedAddresses } from '../network/permitted-addresses.ts';
import { endpointOf } from '../network/socket-fault.ts';
import { down, Fault, unknown } from '../run/fault.ts';
import type { Run } from '../run/run.ts';
import { formatAnswer, missingAnswers } from './answers.ts';
import { askOverTcp, askOverUdp, type Server } from './ask.ts';
import { isTruncated, Query, responseCodeOf } from './query.ts';

type DnsTarget = Extract<Target, { kind: 'dns' }>;

const MAX_SERVERS_PER_FAMILY = 4;
const NAME_ERROR = 3;
const RESPONSE_CODES = ['NOERROR', 'FORMERR', 'SERVFAIL', 'NXDOMAIN', 'NOTIMP', 'REFUSED'];

export async function probeDns(run: Run, target: DnsTarget, expected: string[]): Promise<void> {
  const { name, type, resolver } = target;
  const peer = resolver ? endpointOf(resolver.host, resolver.port) : "this machine's resolver";
  const servers = resolver ? await namedServers(run, resolver) : systemServers(run);
  run.enter('first_byte_ms', peer);
  const packet = await ask(run, servers, target).catch((error: unknown) => {
    if (resolver || !(error instanceof Fault) || error.state === 'unknown') throw error;
    throw unknown('resolver_unavailable', `Cannot ask ${peer}: ${error.message}`);
  });
  run.stopClock();

  const code = responseCodeOf(packet);
  if (code === NAME_ERROR)
    throw down('dns_not_found', `${peer} says ${name} does not exist (NXDOMAIN)`);
  if (code !== 0) {
    const said = RESPONSE_CODES[code] ?? `response code ${code}`;
    throw down('dns_failed', `${peer} answered ${said} for ${name}; check that it serves the zone`);
  }
  const answers = answersIn(packet, type, peer);
  run.findings.answers = answers;
  if (answers.length === 0)
    throw down('dns_no_answer', `${peer} has no ${type} record for ${name}`);
  const missing = missingAnswers(type, answers, expected);
  if (missing.length > 0) {
    const got = run.quote(answers.join(', '));
    throw down('answer_mismatch', `${name} ${type} is ${got}, without ${missing.join(', ')}`);
  }
}

async function ask(run: Run, servers: readonly Server[], target: DnsTarget): Promise<Buffer> {
  let query = new Query(target.name, target.type, { edns: true });
  let reply = await askOverUdp(
    run,
    servers,
    query,
    (packet) => query.isAnsweredBy(packet) || query.isNotUnderstoodBy(packet),
  );
  if (query.isNotUnderstoodBy(reply.packet)) {
    query = new Query(target.name, target.type, { edns: false });
    reply = await askOverUdp(run, [reply.server], query, (packet) => query.isAnsweredBy(packet));
  }
  return isTruncated(reply.packet) ? askOverTcp(run, reply.server, query) : reply.packet;
}

async function namedServers(run: Run, resolver: { host: string; port: number }): Promise<Server[]> {
  const { first, later } = await permittedAddresses(run, resolver.host);
  // The other family is wanted only if this one is dead, so a lost look-up gets little time.
  const grace = new Promise<string[]>((resolve) =>
    later ? setTimeout(resolve, 250, []).unref() : resolve([]),
  );
  const rest = await Promise.race([later ?? [], grace]);
  return [first, rest]
    .flatMap((family) => family.slice(0, MAX_SERVERS_PER_FAMILY))
    .map((address) => ({ address, port: resolver.port }));
}

/** These are the operator's choice, not the check's, so the guard does not apply. */
function systemServers(run: Run): Server[] {
  const servers = (run.context.names ?? NameResolver.system).servers().map((server) => {
    const [, address = server, port = 53] = isIP(server)
      ? []
      : (/^\[?(.*?)\]?:(\d+)$/.exec(server) ?? []);
    return { address, port: Number(port) };
  });
  if (servers.length > 0) return servers;
  throw unknown('resolver_unavailable', 'This machine has no resolver; name one in the target');
}

function answersIn(packet: Buffer, type: string, peer: string): string[] {
  try {
    const { answers = [] } = dnsPacket.decode(packet);
    return answers.filter((record) => record.type === type).map(formatAnswer);
  } catch {
    throw down('malformed_response', `The reply from ${peer} is not a valid DNS message`);
  }
}
