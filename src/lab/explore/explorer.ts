// The search, tokens and reports. The build makes this a bundle of its own, which is loaded on first use, so it must
// import nothing that has a VM's state.
export { RESULT_VERSION, replay, resultOf } from "./report/result.ts";
export { describeEffect, describeEffort, describeFinding, describePass } from "./report/text.ts";
export { isTokenFor } from "./token.ts";
export { Refusal, Search } from "./search/search.ts";
