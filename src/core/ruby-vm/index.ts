import "./instruction-sequence.ts";
