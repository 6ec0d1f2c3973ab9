import { Stage } from './stage.js';

const minPlotHeight = 200;

/** The figure alone, for another site's frame. The plot takes whatever height the rest leaves. */
export class Framed extends Stage {
  private plotHeight = minPlotHeight;
  private readonly sizes = new ResizeObserver(() => requestAnimationFrame(() => this.fill()));

  override connectedCallback(): void {
    super.connectedCallback();
    this.style.setProperty('--mixwell-height', `${this.plotHeight}px`);
    this.sizes.observe(this);
    this.sizes.observe(document.body);
  }

  protected override render(): unknown {
    return this.renderStage();
  }

  private fill(): void {
    if (this.hidden) return;
    const spare = innerHeight - this.offsetHeight - 2 * this.offsetTop;
    // The bound also ends the search where there is no plot to grow.
    this.plotHeight = Math.max(minPlotHeight, Math.min(innerHeight, this.plotHeight + spare));
    this.style.setProperty('--mixwell-height', `${this.plotHeight}px`);
  }
}
