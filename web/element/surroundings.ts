import { toOklab, type Palette, type Triple } from '../draw/color.js';

// After Okabe and Ito's colour-blind-safe set, in an order that keeps the first few furthest apart.
const themes = {
  light: {
    components: ['#0072b2', '#e07b00', '#009e73', '#c65b9c', '#56b4e9', '#a8420b', '#6f54c9', '#a39400'],
    noise: '#9a9ea6',
    text: '#22262c',
    muted: '#5d646e',
    grid: '#22262c14',
    background: '#ffffff',
    accent: '#8a3fc0',
  },
  dark: {
    components: ['#4aa8ec', '#f5a03a', '#2fc79b', '#e58bc1', '#a9dcf9', '#ee6f42', '#a692f5', '#e3d754'],
    noise: '#7c828c',
    text: '#e7e9ed',
    muted: '#a6adb8',
    grid: '#e7e9ed1a',
    background: '#15181d',
    accent: '#cf9df5',
  },
};

/** The element and its ancestors, through shadow roots. */
export function* lineage(element: Element): Generator<Element> {
  let node: Node | null = element;
  for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (node.nodeType === Node.ELEMENT_NODE) yield node as Element;
  }
}

export const inheritedLanguage = (element: Element): string =>
  [...lineage(element)].find((ancestor) => ancestor.hasAttribute('lang'))?.getAttribute('lang') ?? '';

/** Whether a colour of the page around the element is in the midst of a transition. */
export const isFading = (element: Element): boolean =>
  [...lineage(element)].some((ancestor) =>
    ancestor.getAnimations().some((each) => /color$|^--/.test((each as CSSTransition).transitionProperty)),
  );

let swatch: CanvasRenderingContext2D | null = null;
const measured = new Map<string, { lab: Triple; opaque: boolean }>();

/** Any CSS colour as the browser paints it. Reading a pixel is slow, and a page's figures share their colours. */
function measure(color: string): { lab: Triple; opaque: boolean } {
  const known = measured.get(color);
  if (known) return known;
  swatch ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  if (!swatch) return { lab: [0.5, 0, 0], opaque: false };
  swatch.clearRect(0, 0, 1, 1);
  swatch.fillStyle = color;
  swatch.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = swatch.getImageData(0, 0, 1, 1).data;
  return measured.set(color, { lab: toOklab([red, green, blue]), opaque: alpha > 250 }).get(color)!;
}

const isDark = (background: string): boolean => measure(background).lab[0] < 0.6;

/** The colours that suit the page around `element`, its `theme`, and its custom properties. */
export function readPalette(element: Element): Palette {
  const style = getComputedStyle(element);
  const custom = (name: string, fallback: string): string =>
    style.getPropertyValue(`--mixwell-${name}`).trim() || fallback;
  const behind = [...lineage(element)]
    .map((ancestor) => getComputedStyle(ancestor).backgroundColor)
    .find((color) => measure(color).opaque);
  const given = custom('background', behind ?? '');
  const pageIsDark = given ? isDark(given) : measure(style.color).lab[0] > 0.7;
  // With no background of its own, the page has the browser's: see `column-rule-color` in the style sheet.
  const page = behind ?? style.columnRuleColor;
  const asked = element.getAttribute('theme');
  const dark = asked === 'dark' || (asked !== 'light' && pageIsDark);
  const theme = dark ? themes.dark : themes.light;
  const components = theme.components.map((color, index) => custom(`color-${index + 1}`, color));
  const noise = custom('noise', theme.noise);
  return {
    dark,
    components,
    componentLabs: components.map((color) => measure(color).lab),
    noise,
    noiseLab: measure(noise).lab,
    text: custom('text', theme.text),
    muted: custom('muted', theme.muted),
    grid: custom('grid', theme.grid),
    accent: custom('accent', theme.accent),
    background: custom('background', isDark(page) === dark ? page : theme.background),
    font: custom('font', 'system-ui, sans-serif'),
  };
}
