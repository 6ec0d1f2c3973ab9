// Makes the site work offline. A new version downloads in the background, and takes over at the next load
// with no other tab open: any other moment would lose the user's work, or files that an open page needs.

async function register(): Promise<void> {
  const { serviceWorker, locks } = navigator;
  const { waiting, scope } = await serviceWorker.register('sw.js');

  // Each tab holds this lock until it closes, which is how the tabs are counted.
  const lock = `mixwell ${scope}`;
  const { held = [] } = await locks.query();
  void locks.request(lock, { mode: 'shared' }, () => new Promise(() => {}));

  if (waiting && !held.some(({ name }) => name === lock)) {
    serviceWorker.addEventListener('controllerchange', () => location.reload());
    waiting.postMessage({ type: 'SKIP_WAITING' });
  }
}

// Service workers are missing on plain http, and may be forbidden elsewhere. The site then works online only.
register().catch(() => {});
