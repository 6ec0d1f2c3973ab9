// Stops reading a source at a deadline, even while it is waiting for the source.

/** The longest wait that a timer takes. */
const maxDelay = 2 ** 31 - 1;

/** What `promise` gives, or `undefined` if the deadline comes first. */
function before<Result>(deadline: number, promise: Promise<Result>): Promise<Result | undefined> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Result | undefined>((resolve, reject) => {
    const wait = (): void => {
      const left = deadline - Date.now();
      if (left > 0) timer = setTimeout(wait, Math.min(left, maxDelay));
      else resolve(undefined);
    };
    promise.then(resolve, reject);
    wait();
  }).finally(() => clearTimeout(timer));
}

/** The items that arrive before the deadline, which is a value of `Date.now()`. It is asked for anew before each. */
export async function* until<Item>(
  deadline: () => number,
  items: Iterable<Item> | AsyncIterable<Item>,
): AsyncGenerator<Item> {
  const source = (async function* () {
    yield* items;
  })();
  try {
    while (Date.now() < deadline()) {
      const next = await before(deadline(), source.next());
      if (!next || next.done) return;
      yield next.value;
    }
  } finally {
    // A source that has stalled is closed once it answers, and is not waited for.
    source.return().catch(() => undefined);
  }
}
