import "./class.ts";
