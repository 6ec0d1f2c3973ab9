import { App } from './shell/app.js';

customElements.define('mixwell-app', App);
