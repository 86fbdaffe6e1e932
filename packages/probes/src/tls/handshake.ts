import { isIP, type Socket } from 'node:net';
import {
  checkServerIdentity,
  connect,
  type DetailedPeerCertificate,
  type TLSSocket,
} from 'node:tls';
import type { Check } from '@probectl/contracts';
import { socketFault } from '../network/socket-fault.ts';
import { down, type Fault } from '../run/fault.ts';
import type { Run } from '../run/run.ts';
import { Trust } from './trust.ts';

export type TlsSettings = NonNullable<Check['tls']> & {
  /** Trust the system's certificates beside `ca`. */
  readonly withSystem?: boolean;
};

export function trustOf(settings: TlsSettings): Trust {
  return Trust.of(settings.ca ?? '', !settings.ca || Boolean(settings.withSystem));
}

/** A full handshake, never a resumed one, which would go on showing a replaced certificate. */
export function handshake(
  run: Run,
  socket: Socket,
  host: string,
  settings: TlsSettings,
  protocols?: string[],
): Promise<TLSSocket> {
  const trust = run.offClock(() => trustOf(settings));
  run.enter('tls_ms');
  const name = (settings.server_name ?? host).replace(/\.$/, '');

  return new Promise((resolve, reject) => {
    let verified: DetailedPeerCertificate | undefined;
    const secure = connect({
      socket,
      host: name,
      servername: isIP(name) ? undefined : name,
      secureContext: trust.context,
      ALPNProtocols: protocols,
      // Judged below, before a byte is sent, so that a bad certificate's dates can be reported.
      rejectUnauthorized: false,
      checkServerIdentity: (_, certificate) => {
        // Node has just built the whole chain; asking for it again would cost as much again.
        verified = certificate as DetailedPeerCertificate;
        return checkServerIdentity(name, certificate);
      },
    });
    run.onEnd(() => secure.destroy());
    secure.on('error', (error: NodeJS.ErrnoException) => reject(handshakeFault(error, host)));
    secure.once('secureConnect', () => {
      try {
        const leaf = verified ?? secure.getPeerCertificate(true);
        const expiresAtMs = verified
          ? run.offClock(() => trust.verifiedUntilMs(leaf))
          : Date.parse(leaf.valid_to);
        if (expiresAtMs < (run.findings.certificate?.expiresAtMs ?? Infinity)) {
          run.findings.certificate = { host: name, expiresAtMs };
        }
        if (secure.authorized || settings.verify === false) resolve(secure);
        else reject(certificateFault(run, String(secure.authorizationError), name, leaf));
      } catch (error) {
        reject(error);
      }
    });
  });
}

export function handshakeFault(error: NodeJS.ErrnoException, host: string): Fault {
  const { code = '', reason = error.message } = error as { code?: string; reason?: string };
  if (code === 'ECONNRESET' || code === 'EPIPE') {
    return down('tls_failed', `${host} closed the connection in the TLS handshake`);
  }
  if (error.syscall && code !== 'EPROTO') return socketFault(error, host);
  const advice = /wrong version|packet length|record layer/i.test(reason)
    ? 'the port does not seem to speak TLS'
    : 'it must offer TLS 1.2 or later for this name, and need no client certificate';
  return down('tls_failed', `TLS with ${host} failed (${reason}); ${advice}`);
}

function certificateFault(
  run: Run,
  problem: string,
  name: string,
  leaf: DetailedPeerCertificate,
): Fault {
  switch (problem) {
    case 'CERT_HAS_EXPIRED':
      return down(
        'cert_expired',
        Date.parse(leaf.valid_to) < Date.now()
          ? `The certificate of ${name} expired on ${leaf.valid_to}; renew it`
          : `An issuer of the certificate of ${name} has expired; serve a current chain`,
      );
    case 'CERT_NOT_YET_VALID':
      return down(
        'cert_not_yet_valid',
        `The certificate of ${name} starts on ${leaf.valid_from}; check the clocks`,
      );
    case 'ERR_TLS_CERT_ALTNAME_INVALID':
      return down(
        'cert_name_mismatch',
        `The certificate is for ${run.quote(leaf.subjectaltname ?? String(leaf.subject?.CN))}, not ${name}; fix it, or set tls.server_name`,
      );
    default:
      return down(
        'cert_untrusted',
        `The certificate of ${name} is not trusted (${problem}); serve its intermediates, or put its authority in tls.ca`,
      );
  }
}
