import manifest from "../../../package.json" with { type: "json" };
import { freeze } from "../../object/instance-variables.ts";
import { asciiString } from "../../object/string.ts";
import { core } from "../../vm/library.ts";
import { perVM } from "../../vm/state.ts";

const { version } = manifest;
/** The release of CRuby whose behaviour rutile follows. */
export const RUBY_VERSION = "4.0.6";
const RELEASE_DATE = "2026-07-14";
const CPU = { x64: "x86_64", arm64: process.platform === "darwin" ? "arm64" : "aarch64" }[process.arch as string];
export const RUBY_PLATFORM = `${CPU ?? process.arch}-${process.platform}`;
export const RUBY_DESCRIPTION = `rutile ${version} (ruby ${RUBY_VERSION}) [${RUBY_PLATFORM}]`;
export const RUBY_COPYRIGHT = "rutile - Copyright (C) the rutile authors";

const FACTS = {
  VERSION: RUBY_VERSION,
  ENGINE: "rutile",
  ENGINE_VERSION: version,
  PLATFORM: RUBY_PLATFORM,
  RELEASE_DATE,
  REVISION: version,
  COPYRIGHT: RUBY_COPYRIGHT,
  DESCRIPTION: RUBY_DESCRIPTION,
  PATCHLEVEL: 0,
};

for (const [name, fact] of Object.entries(FACTS)) {
  const value = perVM(() => (typeof fact === "string" ? freeze(asciiString(fact)) : fact));
  core.class("Object").constant(`RUBY_${name}`, value);
  core.module("Ruby").constant(name, value);
}
