import "./class.ts";
import "./converter.ts";
import "./encode.ts";
import "./errors.ts";
