import { randomInt } from 'node:crypto';
import type { DnsRecordType } from '@probectl/contracts';
import dnsPacket, { type Answer } from 'dns-packet';

const HEADER_BYTES = 12;
const TYPE_AND_CLASS_BYTES = 4;
const IS_RESPONSE = 0x8000;
const FORMAT_ERROR = 1;

/** Large enough for most replies, and small enough not to be fragmented. */
const EDNS = { type: 'OPT', name: '.', udpPayloadSize: 1_232 } as Answer;

/** One question, and the test of whether a packet answers it. */
export class Query {
  readonly bytes: Buffer;
  readonly #nameEnd: number;

  constructor(name: string, type: DnsRecordType, { edns }: { edns: boolean }) {
    this.bytes = dnsPacket.encode({
      type: 'query',
      id: randomInt(0x1_0000),
      flags: dnsPacket.RECURSION_DESIRED,
      questions: [{ name, type }],
      additionals: edns ? [EDNS] : [],
    });
    this.#nameEnd = this.bytes.indexOf(0, HEADER_BYTES) + 1;
  }

  /** Goes by bytes, since a truncated reply may end inside a record and not decode. */
  isAnsweredBy(packet: Buffer): boolean {
    const end = this.#nameEnd + TYPE_AND_CLASS_BYTES;
    const nameIn = (bytes: Buffer): string =>
      bytes.toString('latin1', HEADER_BYTES, this.#nameEnd).toLowerCase();
    return (
      packet.length >= end &&
      this.#sharesIdWith(packet) &&
      packet.readUInt16BE(4) === 1 &&
      nameIn(packet) === nameIn(this.bytes) &&
      packet.compare(this.bytes, this.#nameEnd, end, this.#nameEnd, end) === 0
    );
  }

  /** A server that predates EDNS says so without repeating the question. */
  isNotUnderstoodBy(packet: Buffer): boolean {
    return this.#sharesIdWith(packet) && responseCodeOf(packet) === FORMAT_ERROR;
  }

  #sharesIdWith(packet: Buffer): boolean {
    return (
      packet.length >= HEADER_BYTES &&
      packet.readUInt16BE(0) === this.bytes.readUInt16BE(0) &&
      (packet.readUInt16BE(2) & IS_RESPONSE) !== 0
    );
  }
}

export function responseCodeOf(packet: Buffer): number {
  return packet.readUInt16BE(2) & 0x0f;
}

export function isTruncated(packet: Buffer): boolean {
  return (packet.readUInt16BE(2) & dnsPacket.TRUNCATED_RESPONSE) !== 0;
}
