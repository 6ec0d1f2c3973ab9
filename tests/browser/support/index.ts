export { launchChromium, watch } from './chromium.js';
export { built, serve } from './server.js';
