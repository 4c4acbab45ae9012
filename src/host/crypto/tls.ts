import type { Duplex } from "node:stream";
import type { DetailedPeerCertificate, SecureContext, SecureContextOptions, TLSSocket } from "node:tls";
import type { ByteString } from "../../encoding/text.ts";
import { fromBuffer, reasonOf, toBuffer } from "./node-crypto.ts";

export interface TlsOptions {
  readonly isServer: boolean;
  /** The name that a client asks for. */
  readonly serverName: string | undefined;
  /** Whether a server asks for the client's certificate. */
  readonly requestsCertificate: boolean;
  readonly protocols: readonly string[];
  readonly context: SecureContextOptions;
}

const KEPT_CONTEXTS = 8;
const MAX_CHAIN = 100;

/** Reading the system's certificates takes far longer than a handshake, and net/http makes a context per connection. */
const contexts = new Map<string, SecureContext>();

function nodeTls(): typeof import("node:tls") {
  return process.getBuiltinModule("node:tls");
}

function contextFor(options: SecureContextOptions): SecureContext {
  const key = JSON.stringify(options);
  const context = contexts.get(key) ?? nodeTls().createSecureContext(options);
  contexts.delete(key);
  contexts.set(key, context);
  if (contexts.size > KEPT_CONTEXTS) contexts.delete(contexts.keys().next().value!);
  return context;
}

/** The authorities that Node itself trusts, as PEM. */
export function bundledAuthorities(): string {
  return nodeTls().rootCertificates.join("\n");
}

/**
 * One side of a TLS connection, with no socket: its user carries the records to and from the peer. It checks the
 * peer's certificate, but leaves the decision about `verificationError` and the host's name to its user.
 */
export class TlsEngine {
  readonly socket: TLSSocket;
  isEstablished: boolean = false;
  /** The peer has sent `close_notify`. */
  hasEnded: boolean = false;
  failure: string | null = null;
  /** Decrypted, and not yet taken. */
  plaintext: ByteString = "";
  /** Encrypted, and not yet sent. */
  records: ByteString = "";
  /** Whether something has happened that Node may follow up on a later turn of its loop. */
  isStirring: boolean = true;
  private readonly wire: Duplex;

  constructor({ isServer, serverName, requestsCertificate, protocols, context }: TlsOptions) {
    this.wire = new (process.getBuiltinModule("node:stream").Duplex)({
      read: () => {},
      write: (chunk: Buffer, _encoding, done) => {
        this.records += fromBuffer(chunk);
        this.isStirring = true;
        done();
      },
    });
    const ALPNProtocols = protocols.length === 0 ? undefined : [...protocols];
    const common = { secureContext: contextFor(context), rejectUnauthorized: false, ALPNProtocols };
    const { TLSSocket, connect } = nodeTls();
    this.socket = isServer
      ? new TLSSocket(this.wire, { ...common, isServer, requestCert: requestsCertificate })
      : connect({ ...common, socket: this.wire, servername: serverName, checkServerIdentity: () => undefined });
    const fail = (error: Error): void => void (this.failure ??= reasonOf(error));
    this.socket.on(isServer ? "secure" : "secureConnect", () => (this.isEstablished = true));
    this.socket.on("data", (chunk: Buffer) => (this.plaintext += fromBuffer(chunk)));
    this.socket.on("end", () => (this.hasEnded = true));
    // A server's socket that no tls.Server made reports a bad record only under the second name.
    this.socket.on("error", fail).on("_tlsError", fail);
  }

  receive(records: ByteString): void {
    this.isStirring = true;
    this.wire.push(toBuffer(records));
  }

  send(bytes: ByteString): void {
    this.isStirring = true;
    this.socket.write(toBuffer(bytes));
  }

  /** Makes the `close_notify` record. */
  finish(): void {
    this.isStirring = true;
    this.socket.end();
  }

  /** Calls back once a whole turn of the event loop has brought nothing new. */
  whenSettled(settled: () => void): void {
    if (!this.isStirring) return settled();
    this.isStirring = false;
    setImmediate(() => setImmediate(() => this.whenSettled(settled)));
  }

  /** OpenSSL's verdict on the peer's certificates, such as `CERT_HAS_EXPIRED`. Null if they are good. */
  verificationError(): { code: string; message: string } | null {
    return (
      this.socket as unknown as { ssl: { verifyError(): { code: string; message: string } | null } }
    ).ssl.verifyError();
  }

  /** In DER, from the peer's own up to the trusted authority's, as far as they are known. */
  peerCertificates(): ByteString[] {
    const chain: ByteString[] = [];
    let link: Partial<DetailedPeerCertificate> | undefined = this.socket.getPeerCertificate(true);
    for (; link?.raw !== undefined && chain.length < MAX_CHAIN; link = link.issuerCertificate) {
      chain.push(fromBuffer(link.raw));
      if (link.issuerCertificate === link) break;
    }
    return chain;
  }
}
