/** Browsers refuse a page that rewrites its address at every move of a drag. */
const quietTime = 200;

/** Keeps the browser's address in step with a page. Of changes in a burst, it writes the first and the last. */
export class AddressBar {
  /** The hash of the entry in the history that the page is showing. */
  private entry?: string;
  private unwritten?: string;
  private timer?: number;

  /** The reader has opened the page at the present address. */
  arrive(): void {
    this.entry = location.hash;
    this.unwritten = undefined;
  }

  replace(hash: string): void {
    this.unwritten = hash;
    if (!this.timer) this.flush();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = undefined;
      this.flush();
    }, quietTime);
  }

  /** Leaves the address as it was for Back to return to. */
  push(hash: string): void {
    this.flush();
    this.write('pushState', hash);
  }

  private flush(): void {
    if (this.unwritten) this.write('replaceState', this.unwritten);
    this.unwritten = undefined;
  }

  private write(method: 'pushState' | 'replaceState', hash: string): void {
    // The reader may have followed a link since.
    if (location.hash !== this.entry) return;
    history[method](null, '', hash);
    this.entry = location.hash;
  }
}
