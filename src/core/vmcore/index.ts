import "./arrays.ts";
