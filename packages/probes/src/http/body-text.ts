import {
  brotliDecompressSync,
  constants,
  gunzipSync,
  inflateRawSync,
  inflateSync,
  zstdDecompressSync,
} from 'node:zlib';
import sniffEncoding from 'html-encoding-sniffer';
import { down } from '../run/fault.ts';
import { bodyTooLarge, headerValues, MAX_BODY_BYTES, type Reply } from './exchange.ts';

const MAX_ENCODINGS = 5;
const CAPPED = { maxOutputLength: MAX_BODY_BYTES };
/** Browsers accept a stream that lacks its trailer. */
const LENIENT = { ...CAPPED, finishFlush: constants.Z_SYNC_FLUSH };

/** The body as a browser would show it: decompressed, and in the encoding that it declares. */
export function bodyText(reply: Reply): string {
  const encodings = headerValues(reply, 'content-encoding').join().toLowerCase().split(',');
  const [type = ''] = headerValues(reply, 'content-type');
  try {
    if (encodings.length > MAX_ENCODINGS) throw new Error('too many encodings');
    const bytes = encodings.reduceRight(decompress, reply.body);
    const hints = {
      xml: !/html/i.test(type),
      transportLayerEncodingLabel: /;\s*charset="?([\w.:-]+)/i.exec(type)?.[1],
      defaultEncoding: 'UTF-8',
    };
    return new TextDecoder(sniffEncoding(bytes, hints)).decode(bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw bodyTooLarge();
    throw down('body_undecodable', `The body is not encoded as its headers say (${message})`);
  }
}

function decompress(bytes: Buffer, encoding: string): Buffer {
  if (bytes.length === 0) return bytes;
  switch (encoding.trim()) {
    case 'gzip':
    case 'x-gzip':
      return gunzipSync(bytes, LENIENT);
    case 'deflate':
      // Some servers leave out the zlib header, whose low four bits are always 8.
      return (bytes.readUInt8(0) & 0x0f) === 8
        ? inflateSync(bytes, LENIENT)
        : inflateRawSync(bytes, LENIENT);
    case 'br':
      return brotliDecompressSync(bytes, CAPPED);
    case 'zstd':
      return zstdDecompressSync(bytes, CAPPED);
    default:
      return bytes;
  }
}
