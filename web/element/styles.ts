import { unsafeCSS, type CSSResult } from 'lit';
import sheet from './figure.css?inline';

/** Lit adopts this as a constructed sheet, which a strict content security policy allows. */
export const figureStyles: CSSResult = unsafeCSS(sheet);
