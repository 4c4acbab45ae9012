import "./literals.ts";
