/**
 * Whether an element's children are the rest of the post, and no stand-in for the figure. HTML takes `<mixwell-demo />`
 * for a start tag, so all that follows, up to the end of the parent, becomes its children. The parser leaves no mark of
 * that. But such an element has nothing after it, and holds text in more than one node, or parts that no stand-in has.
 */
export function holdsRestOfPost(element: Element): boolean {
  if (element.querySelector('h1, h2, h3, :scope > figcaption, mixwell-demo')) return true;
  const nodes = [...element.childNodes].filter((node) => !(node instanceof Comment));
  return !element.nextSibling && nodes.length > 1 && nodes.some((node) => node.textContent?.trim());
}
