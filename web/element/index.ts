import { MixwellDemo } from './demo.js';

export { MixwellDemo, type PaintOptions } from './demo.js';
export type { Attributes, Changes } from './settings/attributes.js';
export type { Pen } from '../draw/surface.js';

declare global {
  interface HTMLElementTagNameMap {
    'mixwell-demo': MixwellDemo;
  }
}

// So that JSX knows the tag. Where there is no React, this declares nothing.
declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'mixwell-demo': Record<string, unknown>;
    }
  }
}

// A server has no registry, and a second copy of the script finds the name taken.
if (globalThis.customElements && !customElements.get('mixwell-demo'))
  customElements.define('mixwell-demo', MixwellDemo);
