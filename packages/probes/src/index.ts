export { AddressGuard, isAddressRange } from './network/address-guard.ts';
export { prepareProbe, type Probe } from './prepare-probe.ts';
export type { ProbeContext } from './run/run.ts';
export { secretsFrom, type SecretSource } from './secrets/secret-source.ts';
