// What the site has beside the app itself: embed.js, and all that makes it installable and offline.
import { existsSync } from 'node:fs';
import type { Plugin, PluginOption } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { bundleScript, embedEntry } from './scripts.js';

export function site(): PluginOption {
  return [existsSync(embedEntry) && embedBesideIndex(), offline()];
}

function embedBesideIndex(): Plugin {
  return {
    name: 'mixwell:embed',
    configureServer(server) {
      server.middlewares.use('/embed.js', (_, response, next) => {
        bundleScript(embedEntry).then(
          ({ code }) => response.setHeader('Content-Type', 'text/javascript').end(code),
          next,
        );
      });
    },
    async generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'embed.js', source: (await bundleScript(embedEntry)).code });
    },
  };
}

/**
 * A new version is fetched in the background, and takes over once the old one's tabs are closed. Taking
 * over sooner would mean a reload that loses the user's work, or an open page whose lazy chunks are gone.
 */
function offline(): PluginOption {
  return VitePWA({
    injectRegister: 'script-defer',
    manifest: {
      name: 'Mixwell',
      short_name: 'Mixwell',
      description: 'Fit Gaussian mixtures in your browser, and watch expectation-maximisation at work.',
      theme_color: '#ffffff',
      background_color: '#ffffff',
    },
    workbox: {
      globPatterns: ['**/*'],
      maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
      clientsClaim: true,
      navigateFallback: null, // Routes are in the hash, and other pages under the same path are not ours.
    },
  });
}
