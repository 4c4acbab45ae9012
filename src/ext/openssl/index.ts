import { openSslVersion } from "../../host/crypto/node-crypto.ts";
import { asciiString } from "../../object/string.ts";
import { defineExtension } from "../../vm/library.ts";
import { declareCiphers } from "./ciphers.ts";
import { declareDigests } from "./digests.ts";
import { declareKeys } from "./keys.ts";
import { declareTls } from "./tls.ts";

// What CRuby writes in C is in Ruby, under lib/openssl/core. `OpenSSL::Native` lends it Node's OpenSSL.

const ERRORS = ["Cipher::CipherError", "KDF::KDFError", "PKey::PKeyError", "SSL::SSLError"];

defineExtension("openssl", () => {}, ["openssl/core"]);

defineExtension("openssl/native", (library) => {
  library.module("OpenSSL");
  library.module("OpenSSL::Native").singletonMethod("version", [], () => asciiString(openSslVersion()));
  library.class("OpenSSL::OpenSSLError", { superclass: "StandardError" });
  library.class("OpenSSL::Cipher");
  for (const name of ["KDF", "PKey", "SSL"]) library.module(`OpenSSL::${name}`);
  for (const name of ERRORS) library.class(`OpenSSL::${name}`, { superclass: "OpenSSL::OpenSSLError" });
  for (const declare of [declareDigests, declareCiphers, declareKeys, declareTls]) declare(library);
});
