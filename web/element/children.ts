// HTML takes `<mixwell-demo />` for a start tag, so all that follows, up to the end of the parent, becomes its children.
// The parser leaves no mark of that. These rules tell such children from a stand-in, which the figure replaces.

/** A parser puts a node after an element only if it has met its end tag. But scripts add elements to the body. */
const hasEndTag = ({ nextSibling, parentNode }: Element): boolean =>
  parentNode instanceof HTMLBodyElement ? nextSibling instanceof Text : !!nextSibling;

/** One picture, which may be in a link. If there is space around it, the element must be alone in a wrapper. */
const holdsOnlyPicture = (element: Element): boolean =>
  !!element.querySelector(':scope > :is(img, picture, svg, video, a:has(img)):only-child') &&
  (element.childNodes.length === 1 || (!element.previousSibling && !element.textContent?.trim()));

/** Whether a parsed element's children may be the rest of the post. In doubt, they are. */
export const holdsRestOfPost = (element: Element): boolean =>
  !!element.querySelector('h1, h2, h3, :scope > figcaption, mixwell-demo') ||
  !(hasEndTag(element) || holdsOnlyPicture(element));
