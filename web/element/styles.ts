import { unsafeCSS, type CSSResult } from 'lit';
import figure from './figure.css?inline';
import plot from './plot.css?inline';

/** Lit adopts this as a constructed sheet, which a strict content security policy allows. */
export const figureStyles: CSSResult = unsafeCSS(figure + plot);
