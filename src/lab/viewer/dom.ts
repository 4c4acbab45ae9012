export type Content = Node | string;

/** The only way that the page makes elements. A string is always text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(label: string, action: () => void): HTMLButtonElement {
  const made = element("button", "", label);
  made.addEventListener("click", action);
  return made;
}

export function swatch(colour: string): HTMLElement {
  const made = element("i", "swatch");
  made.style.background = colour;
  return made;
}

/** Each part is a share of the whole width. */
export function bar(parts: readonly [share: number, colour: string][]): HTMLElement {
  const segments = parts.map(([share, colour]) => {
    const segment = swatch(colour);
    segment.style.width = `${100 * share || 0}%`;
    return segment;
  });
  return element("div", "bar", ...segments);
}

/** A heading that starts with ">" is a column of numbers. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): HTMLElement {
  const classOf = (column: number): string => (headings[column].startsWith(">") ? "number" : "");
  const head = element(
    "tr",
    "",
    ...headings.map((text, column) => element("th", classOf(column), text.replace(">", ""))),
  );
  const body = rows.map((row) => element("tr", "", ...row.map((cell, column) => element("td", classOf(column), cell))));
  return element("div", "scrolls", element("table", "", element("thead", "", head), element("tbody", "", ...body)));
}

export function card(id: string, title: string, controls: readonly Content[], ...children: Content[]): HTMLElement {
  const heading = element("header", "", element("h2", "", title), element("div", "controls", ...controls));
  return Object.assign(element("section", "card", heading, ...children), { id });
}
