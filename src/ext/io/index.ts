import { type RIO, descriptorOf, onDescriptor } from "../../core/io/io.ts";
import { runStty } from "../../host/descriptor/terminal.ts";
import { newString } from "../../object/string.ts";
import { isTruthy } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

// The waiting methods are in the core, as they have been in CRuby since 3.2.
defineExtension("io/wait", () => {});

// Only Ruby sees this flag. The runtime decides for itself when a descriptor may block.
defineExtension("io/nonblock", (library) => {
  const io = library.class<RIO>("IO");

  io.method("nonblock?", [], (self) => {
    descriptorOf(self);
    return self.nonblocking;
  });

  io.method("nonblock=", [param.value], (self, on) => {
    descriptorOf(self);
    self.nonblocking = isTruthy(on);
    return self;
  });

  io.method("nonblock", [param.optionalValue, param.block], function* (self, on = true, block) {
    const before = self.nonblocking;
    descriptorOf(self);
    self.nonblocking = isTruthy(on);
    try {
      return yield yieldValue(block, self);
    } finally {
      self.nonblocking = before;
    }
  });
});

defineExtension("io/console", (library) => {
  library
    .class<RIO>("IO")
    .privateMethod("stty", [param.string], (self, settings) =>
      newString(onDescriptor(self, "stty", (descriptor) => runStty(descriptor, settings.text.split(" ")))),
    );
});
