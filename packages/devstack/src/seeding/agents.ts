import {
  agentPageSchema,
  intervalMsOf,
  issuedAgentSchema,
  LIMITS,
  type AgentPage,
} from '@probectl/contracts';
import { z } from 'zod';
import type { Settings } from '../folder/settings.ts';
import type { AppliedChecks } from './checks.ts';
import type { StackApi } from './stack-api.ts';

type Enrolment = Settings['agents'][string];

/** A start waits for an agent's first result only if one is due this soon. */
const SOON_MS = 10_000;

const agentName = (location: string): string => `dev-${location}`;

/** The stack's agent at `location`: the one it has a token for if that still exists, else a new one. */
export async function enrolAgent(
  api: StackApi,
  location: string,
  kept: Enrolment | undefined,
): Promise<Enrolment> {
  const name = agentName(location);
  const existing = (await listAgents(api)).items.find((agent) => agent.name === name);
  if (kept && existing?.id === kept.id) return kept;
  // Its token is shown only once, and a start that was interrupted may not have kept it.
  if (existing) await api.request('DELETE', `/v1/agents/${name}`, z.unknown());
  const { id, token } = await api.request('POST', '/v1/agents', issuedAgentSchema, {
    name,
    location,
  });
  return { id, token };
}

/** An agent runs at once a check that is new to it. Any other keeps its slot, which may be a day off. */
export function isResultDue(
  location: string,
  applied: AppliedChecks,
  isNewAgent: boolean,
): boolean {
  return applied.checks
    .filter((check) => check.locations?.includes(location) ?? true)
    .some(
      (check) => isNewAgent || applied.changed.has(check.name) || intervalMsOf(check) <= SOON_MS,
    );
}

/** Throws unless `api` hears every region, and has a result of the agent's from `since` on, if given. */
export async function expectReports(
  api: StackApi,
  location: string,
  since: Date | undefined,
): Promise<true> {
  const { items, missing_regions } = await listAgents(api);
  if (missing_regions.length > 0) {
    throw new Error(`${api.region} cannot read the results in ${missing_regions.join(', ')}`);
  }
  const last = items.find(({ name }) => name === agentName(location))?.last_result_at;
  if (since && !(last && new Date(last) >= since)) throw new Error('no result of its has arrived');
  return true;
}

async function listAgents(api: StackApi): Promise<Omit<AgentPage, 'next'>> {
  const all: Omit<AgentPage, 'next'> = { items: [], missing_regions: [] };
  const query = new URLSearchParams({ limit: String(LIMITS.pageItems) });
  for (;;) {
    const page = await api.request('GET', `/v1/agents?${query.toString()}`, agentPageSchema);
    all.items.push(...page.items);
    all.missing_regions.push(...page.missing_regions);
    if (!page.next) return all;
    query.set('cursor', page.next);
  }
}
