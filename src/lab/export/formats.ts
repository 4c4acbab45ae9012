export const FORMATS = ["html", "json", "firefox", "perfetto"] as const;
export type Format = (typeof FORMATS)[number];

const ENDINGS: readonly [RegExp, Format][] = [
  [/\.html?$/i, "html"],
  [/(^|[/._-])(firefox|vernier|gecko)(\.json)?$/i, "firefox"],
  [/((^|[/._-])(perfetto|trace)(\.json)?|\.pftrace)$/i, "perfetto"],
  [/\.json$/i, "json"],
];

export function guessFormat(path: string): Format | undefined {
  return ENDINGS.find(([ending]) => ending.test(path))?.[1];
}
