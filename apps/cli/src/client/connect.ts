import { caFileSchema, readEnvironment, trustAuthorities } from '@probectl/contracts/core';
import { readStackFile } from '@probectl/devstack/stack-file';
import { z } from 'zod';
import { note } from '../terminal/output.ts';
import { Client } from './client.ts';
import { addressFromEnvironment, chooseEndpoint, type Address, type Service } from './endpoint.ts';

/** The control plane's API: from `PROBECTL_URL` and `PROBECTL_TOKEN`, else the local stack's. */
export function connectToApi(): Promise<Client> {
  return connect('api');
}

/** Admin: from `PROBECTL_ADMIN_URL` and `PROBECTL_ADMIN_TOKEN`, else the local stack's. */
export function connectToAdmin(): Promise<Client> {
  return connect('admin');
}

export function devDir(): string {
  return process.env['PROBECTL_DEV_DIR']?.trim() || '.probectl';
}

async function connect(service: Service): Promise<Client> {
  const given = addressFromEnvironment(service, process.env);
  const stack = given.urls && given.token ? undefined : await localAddress(service);
  const endpoint = chooseEndpoint(service, given, stack, devDir());
  if (endpoint.local) note(`Using the local stack in ${devDir()}.`);
  const trust = z.object({ PROBECTL_TLS_CA_FILE: caFileSchema.optional() });
  const { PROBECTL_TLS_CA_FILE } = readEnvironment(trust, process.env);
  trustAuthorities(endpoint.local ? stack?.caFile : PROBECTL_TLS_CA_FILE);
  return new Client(endpoint);
}

/** Where the local stack has a service, if there is a local stack. */
export async function localAddress(service: Service | 'ingest'): Promise<Address | undefined> {
  const stack = await readStackFile(devDir());
  if (!stack) return undefined;
  return {
    urls: Object.values(stack.regions).flatMap((region) => region[service]),
    token: service === 'admin' ? stack.admin_token : stack.token,
    caFile: stack.tls_ca_file,
  };
}
