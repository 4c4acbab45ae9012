import "./last-match.ts";
import "./match-data.ts";
import "./regexp.ts";
import "./string-matching.ts";
import "./string-searching.ts";
import "./string-split.ts";
import "./string-substitution.ts";
import "./union.ts";
