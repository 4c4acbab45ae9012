import type { Recording } from "../format/recording.ts";

/** One page that needs no network. All that comes from the program is in the JSON, and is only ever shown as text. */
export function toHtml(recording: Recording, viewer: { readonly script: string; readonly style: string }): string[] {
  return [
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>rutile profile</title>
<style>${viewer.style}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script id="recording" type="application/json">`,
    JSON.stringify(recording).replaceAll("<", "\\u003c"),
    `</script>\n<script>${viewer.script}</script>\n</html>\n`,
  ];
}
