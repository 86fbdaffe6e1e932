import { nameSchema, slugSchema } from '@probectl/contracts';
import { z } from 'zod';
import { connectToApi, localAddress } from '../client/connect.ts';
import { listAll, warnOfMissingRegions } from '../client/pages.ts';
import { checked } from '../command/checked.ts';
import { moment } from '../terminal/measures.ts';
import { report } from '../terminal/output.ts';
import { pasteable, suggest } from '../terminal/suggest.ts';
import { table } from '../terminal/table.ts';
import { oneLine, shellWord } from '../terminal/text.ts';

const agentReply = z.looseObject({
  name: z.string(),
  location: z.string(),
  last_result_at: z.string().nullish(),
  reports_to: z.string().nullish(),
});
const issuedReply = agentReply.extend({ token: z.string() });

export async function createAgent(name: string, location: string): Promise<void> {
  const body = {
    name: checked('NAME', nameSchema, name),
    location: checked('--location', slugSchema, location),
  };
  const client = await connectToApi();
  // Looked up first: nothing may fail between issuing a token and showing it.
  const ingestUrls = client.local ? (await localAddress('ingest'))?.urls : undefined;
  const agent = await client.request('POST', '/v1/agents', issuedReply, { body });
  const settings = {
    PROBECTL_INGEST_URL: ingestUrls?.join(',') ?? 'https://YOUR-INGEST',
    PROBECTL_AGENT_TOKEN: agent.token,
    ...(ingestUrls && { PROBECTL_AGENT_ALLOW: '127.0.0.0/8,::1' }),
  };
  report(agent, () => [
    oneLine(`Created agent "${agent.name}" at ${agent.location}. Its token is shown only now.`),
    'Run it, on the machine that is to probe:',
    '',
    ...Object.entries(settings).map(([key, value]) => oneLine(`  ${key}=${shellWord(value)} \\`)),
    `  ${ingestUrls ? suggest('agent run') : 'probectl agent run'}`,
    '',
    'It probes private and loopback addresses only if PROBECTL_AGENT_ALLOW lists them.',
  ]);
}

export async function listAgents(): Promise<void> {
  const listing = await listAll(await connectToApi(), '/v1/agents', agentReply);
  const none = listing.missing_regions.length > 0 ? 'unknown' : 'none';
  const rows = listing.items.map((agent) => [
    agent.name,
    agent.location,
    agent.last_result_at ? moment(agent.last_result_at) : none,
    agent.reports_to,
  ]);
  report(listing, () => [
    rows.length > 0
      ? table(['AGENT', 'LOCATION', 'LAST RESULT', 'REPORTS TO'], rows)
      : pasteable(
          'There are no agents, so no check runs. Add one with `probectl agent create NAME --location LOCATION`.',
        ),
  ]);
  warnOfMissingRegions(listing);
}

export async function deleteAgent(name: string): Promise<void> {
  const path = `/v1/agents/${encodeURIComponent(checked('NAME', nameSchema, name))}`;
  await (await connectToApi()).request('DELETE', path, z.unknown());
  report({ deleted: name }, () => [`Deleted agent "${name}" and revoked its token.`]);
}
