import { TlsEngine, type TlsOptions, bundledAuthorities } from "../../host/crypto/tls.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import type { RHash } from "../../object/hash.ts";
import { type RString, binaryString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { wait } from "../../scheduler/wait.ts";
import type { Library } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { raising } from "./failures.ts";

class RTlsEngine extends RBasic {
  engine!: TlsEngine;
}

type Version = TlsOptions["context"]["minVersion"];

function optionsOf(settings: RHash): TlsOptions {
  const field = (name: string): Value => settings.getSymbol(symbol(name)) ?? null;
  const text = (name: string): string | undefined => (field(name) as RString | null)?.bytes;
  const texts = (name: string): string[] => (field(name) as RArray).elements.map((item) => (item as RString).bytes);
  return {
    isServer: isTruthy(field("server")),
    serverName: text("server_name"),
    requestsCertificate: isTruthy(field("requests_certificate")),
    protocols: texts("protocols"),
    context: {
      // Even when empty, this keeps Node from trusting its own authorities.
      ca: texts("authorities"),
      cert: text("certificates"),
      key: text("key"),
      ciphers: text("ciphers"),
      ecdhCurve: text("groups"),
      minVersion: text("min_version") as Version,
      maxVersion: text("max_version") as Version,
      secureOptions: field("options") as number,
      sessionIdContext: "rutile",
    },
  };
}

function textOrNil(text: unknown): RString | null {
  return typeof text === "string" && text !== "" ? newString(text) : null;
}

export function declareTls(library: Library): void {
  const { long, string } = param;
  library.module("OpenSSL::Native").singletonMethod("bundled_authorities", [], () => newString(bundledAuthorities()));
  const tls = library.class<RTlsEngine>("OpenSSL::Native::Engine", { allocate: (shape) => new RTlsEngine(shape) });

  tls.method("initialize", [param.hash], (self, settings) => {
    self.engine = raising("SSL::SSLError", () => new TlsEngine(optionsOf(settings)));
    return self;
  });
  tls.method("receive", [string], ({ engine }, { bytes }) => (engine.receive(bytes), null));
  tls.method("encrypt", [string], ({ engine }, { bytes }) => (engine.send(bytes), null));
  tls.method("finish", [], ({ engine }) => (engine.finish(), null));
  tls.method("settle", [], function* ({ engine }) {
    if (engine.isStirring) yield* wait("host", (wake) => engine.whenSettled(wake));
    return null;
  });

  tls.method("pending", [], ({ engine }) => engine.plaintext.length);
  tls.method("take_plaintext", [long], ({ engine }, limit) => {
    const taken = engine.plaintext.slice(0, limit);
    engine.plaintext = engine.plaintext.slice(limit);
    return binaryString(taken);
  });
  tls.method("records", [], ({ engine }) => (engine.records === "" ? null : binaryString(engine.records)));
  tls.method("drop_records", [long], ({ engine }, count) => ((engine.records = engine.records.slice(count)), null));

  tls.method("established?", [], ({ engine }) => engine.isEstablished);
  tls.method("ended?", [], ({ engine }) => engine.hasEnded);
  tls.method("failure", [], ({ engine }) => textOrNil(engine.failure));

  // The version, the cipher, the protocol, the peer's certificates, and OpenSSL's verdict on them.
  tls.method("agreement", [], ({ engine }) => {
    const { socket } = engine;
    const error = engine.verificationError();
    const names = [socket.getProtocol(), socket.getCipher().name, socket.alpnProtocol];
    const verdict = error && new RArray([newString(error.code), newString(error.message)]);
    return new RArray([...names.map(textOrNil), new RArray(engine.peerCertificates().map(binaryString)), verdict]);
  });
}
