import { Framed } from './framed.js';
import { Playground } from './playground.js';

customElements.define('mixwell-playground', Playground);
customElements.define('mixwell-framed', Framed);
