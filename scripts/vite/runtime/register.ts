// Makes the site work offline. A new version downloads in the background, and takes over at the next load
// with no other tab open: any other moment would lose the user's work, or files that an open page needs.

/** Chromium puts a takeover off for half a minute or more if a request reaches the old version meanwhile. */
function requestsEnded(): Promise<void> {
  return new Promise((resolve) => {
    let timer: ReturnType<typeof setTimeout>;
    const restart = (): void => {
      clearTimeout(timer);
      timer = setTimeout(resolve, 1000);
    };
    new PerformanceObserver(restart).observe({ type: 'resource' });
    restart();
  });
}

async function register(): Promise<void> {
  const { serviceWorker, locks } = navigator;
  const { waiting, scope } = await serviceWorker.register('sw.js');

  // Each tab holds this lock until it closes, which is how the tabs are counted.
  const lock = `mixwell ${scope}`;
  const { held = [] } = await locks.query();
  void locks.request(lock, { mode: 'shared' }, () => new Promise(() => {}));

  if (waiting && !held.some(({ name }) => name === lock)) {
    await requestsEnded();
    serviceWorker.addEventListener('controllerchange', () => location.reload());
    waiting.postMessage({ type: 'SKIP_WAITING' });
  }
}

// Service workers are missing on plain http, and may be forbidden elsewhere. The site then works online only.
register().catch(() => {});
