import { nameSchema, roleSchema } from '@probectl/contracts';
import { z } from 'zod';
import { connectToApi } from '../client/connect.ts';
import { listAll } from '../client/pages.ts';
import { checked } from '../command/checked.ts';
import { moment } from '../terminal/measures.ts';
import { note, report } from '../terminal/output.ts';
import { table } from '../terminal/table.ts';
import { oneLine } from '../terminal/text.ts';

const tokenReply = z.looseObject({ name: z.string(), role: z.string(), created_at: z.string() });
const issuedReply = tokenReply.extend({ token: z.string() });

export async function createToken(name: string, role: string): Promise<void> {
  const body = {
    name: checked('NAME', nameSchema, name),
    role: checked('--role', roleSchema, role.toLowerCase()),
  };
  const issued = await (await connectToApi()).request('POST', '/v1/tokens', issuedReply, { body });
  note(
    `Created ${body.role} token "${body.name}". It is shown only now; use it as PROBECTL_TOKEN.`,
  );
  // Alone on standard output, so that a script can capture it.
  report(issued, () => [oneLine(issued.token)]);
}

export async function listTokens(): Promise<void> {
  const { items } = await listAll(await connectToApi(), '/v1/tokens', tokenReply);
  const rows = items.map((token) => [token.name, token.role, moment(token.created_at)]);
  report({ items }, () => [table(['TOKEN', 'ROLE', 'CREATED'], rows)]);
}

export async function deleteToken(name: string): Promise<void> {
  const path = `/v1/tokens/${encodeURIComponent(checked('NAME', nameSchema, name))}`;
  await (await connectToApi()).request('DELETE', path, z.unknown());
  report({ deleted: name }, () => [`Revoked token "${name}".`]);
}
