import { constants, X509Certificate } from 'node:crypto';
import {
  createSecureContext,
  getCACertificates,
  type DetailedPeerCertificate,
  type SecureContext,
} from 'node:tls';
import { LRUCache } from 'lru-cache';

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const MAX_CHAIN_LENGTH = 16;

const shared = new LRUCache<string, Trust>({ max: 256 });

/** A set of trusted certificates. Building one is costly, so checks that trust alike share it. */
export class Trust {
  readonly context: SecureContext;
  readonly #pems: readonly string[];
  readonly #expiries = new LRUCache<string, number>({ max: 16_384 });
  #anchors: X509Certificate[] | undefined;

  private constructor(pems: readonly string[]) {
    this.#pems = pems;
    this.context = createSecureContext({
      ca: [...pems],
      // As in curl, a trusted intermediate or leaf is enough.
      allowPartialTrustChain: true,
      // As in browsers, a server without secure renegotiation is accepted.
      secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
    });
  }

  /** The certificates in `ca`; and, if asked, Node's and the operating system's. */
  static of(ca: string, withSystem: boolean): Trust {
    const key = withSystem ? `+${ca}` : ca;
    let trust = shared.get(key);
    if (!trust) {
      const system = withSystem
        ? [...getCACertificates('default'), ...getCACertificates('system')]
        : [];
      trust = new Trust([...new Set([...(ca.match(PEM) ?? []), ...system])]);
      shared.set(key, trust);
    }
    return trust;
  }

  /**
   * When the chain that was verified first expires. It ends at the first certificate that a trusted
   * one issued; whatever else the server sent, such as a cross-signed root, does not count.
   */
  verifiedUntilMs(leaf: DetailedPeerCertificate): number {
    const served = [leaf];
    for (let link = leaf.issuerCertificate; link; link = link.issuerCertificate) {
      if (served.includes(link) || served.length === MAX_CHAIN_LENGTH) break;
      served.push(link);
    }
    const key = served.map((link) => link.fingerprint256.slice(0, 47)).join();
    let untilMs = this.#expiries.get(key);
    if (untilMs === undefined || untilMs < Date.now()) {
      untilMs = this.#walk(served.map((link) => new X509Certificate(link.raw)));
      this.#expiries.set(key, untilMs);
    }
    return untilMs;
  }

  #walk(served: readonly X509Certificate[]): number {
    const anchors = (this.#anchors ??= this.#pems.flatMap(parseOrSkip));
    const endsMs: number[] = [];
    for (const link of served) {
      endsMs.push(link.validToDate.getTime());
      const issuersEndMs = anchors
        .filter((anchor) => link.checkIssued(anchor) && link.verify(anchor.publicKey))
        .map((anchor) => anchor.validToDate.getTime());
      if (issuersEndMs.length === 0) continue;
      endsMs.push(Math.max(...issuersEndMs));
      break;
    }
    // Verification passed, so it went by another route than any issuer that has expired.
    return Math.min(...endsMs.filter((endMs, depth) => depth === 0 || endMs > Date.now()));
  }
}

/** OpenSSL skips a damaged certificate in a bundle, too. */
function parseOrSkip(pem: string): X509Certificate[] {
  try {
    return [new X509Certificate(pem)];
  } catch {
    return [];
  }
}
