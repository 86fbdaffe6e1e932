import type { ApplyRequest } from '@probectl/contracts';

const LISTED_LOCATIONS = 20;

/** What the request asks for that will be stored but will not happen. */
export function applyWarnings(
  { checks, channels }: ApplyRequest,
  agentLocations: ReadonlySet<string>,
): string[] {
  const warnings: string[] = [];
  if (channels.length > 0 || checks.some((check) => check.alert)) {
    warnings.push('Channels and alert settings are stored, but this version delivers no alerts.');
  }
  if (agentLocations.size === 0 && checks.some((check) => !check.locations)) {
    warnings.push('There is no agent, so no check runs. Add one with `probectl agent create`.');
  }
  const named = new Set(checks.flatMap((check) => check.locations ?? []));
  const empty = [...named.difference(agentLocations)].sort();
  for (const location of empty.slice(0, LISTED_LOCATIONS)) {
    warnings.push(
      `No agent is at location "${location}". Add one with \`probectl agent create NAME --location ${location}\`.`,
    );
  }
  if (empty.length > LISTED_LOCATIONS) {
    warnings.push(`${empty.length - LISTED_LOCATIONS} more locations have no agent.`);
  }
  return warnings;
}
