import { type PropertyValues, type TemplateResult, html, nothing } from 'lit';
import { readPalette } from '../../element/surroundings.js';
import { MixwellError } from '../../lib/index.js';
import { download } from '../download.js';
import { copyText } from '../share/copy.js';
import { Part } from '../shell/page.js';
import { Analysis } from './analysis.js';
import { namesOf } from './cluster-names.js';
import type { Dataset } from './dataset.js';
import { fileName, resultsName } from './files.js';
import { textIn } from './messages/index.js';
import { modelFile } from './model-file.js';
import type { Outcome } from './outcome.js';
import './page.css';
import { type ProgramLanguage, programFor } from './programs/index.js';
import { reportOf } from './report.js';
import './results.css';
import { type Look, count } from './views/common.js';
import { replayView } from './views/figures.js';
import { resultsView } from './views/results.js';
import { rowsView } from './views/rows.js';
import { progressView, sourceView } from './views/source.js';
import { convergenceOf } from './views/summary.js';
import type { EscapedCells } from './worker/results-file.js';

/** A text box has its own paste and its own Undo. */
const isTyping = ({ target }: Event): boolean => target instanceof HTMLInputElement && target.type === 'text';

/** The Your data page. Its `data-state` is `empty`, a task's kind, `stopped` or `done`. */
class YourData extends Part {
  readonly analysis = new Analysis(() => this.requestUpdate());

  private look?: Look;
  private listening?: AbortController;
  private shownCause?: string;
  private isReplaying = false;
  private program?: { readonly source: string; readonly isCopied: boolean; readonly model: Outcome['model'] };
  /** Of the results that were last downloaded. */
  private escaped?: { readonly cells?: EscapedCells; readonly store: Dataset['store'] };

  override connectedCallback(): void {
    super.connectedCallback();
    this.classList.add('your-data');
    this.listening = new AbortController();
    const { signal } = this.listening;
    const restyle = (): void => {
      this.look = undefined;
      this.requestUpdate();
    };
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', restyle, { signal });
    // On the whole document, so that a drop that misses does not make the browser leave the page.
    document.addEventListener('dragover', this.dragged, { signal });
    document.addEventListener('dragleave', this.dragged, { signal });
    document.addEventListener('drop', this.received, { signal });
    document.addEventListener('paste', this.received, { signal });
    document.addEventListener('keydown', this.pressed, { signal });
    restyle();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.listening?.abort();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('language')) this.look = undefined;
  }

  protected override render(): TemplateResult {
    const look = (this.look ??= { text: textIn(this.language), palette: readPalette(this) });
    const { text } = look;
    const { analysis } = this;
    const { dataset, outcome } = analysis;
    return html`<header>
        <h1>${text('title')}</h1>
        <p class="hint">${text('privacy')}</p>
      </header>
      ${sourceView(analysis, text)} ${this.exportsView(look)}
      ${dataset ? resultsView(analysis, dataset, look) : nothing}
      ${dataset && outcome ? [rowsView(dataset, outcome, look), this.replaySection(dataset, outcome, look)] : nothing}
      ${progressView(analysis, text)}`;
  }

  protected override updated(): void {
    const { task, outcome, dataset, failure } = this.analysis;
    // The control that caused a failure may be far down the page. While the user works on one cause, the page stays put.
    const cause = failure instanceof MixwellError ? failure.code : failure?.name;
    if (cause !== this.shownCause) this.querySelector('.failure')?.scrollIntoView({ block: 'nearest' });
    if (!task) this.shownCause = cause;
    this.dataset.state = task?.kind ?? (outcome ? 'done' : dataset ? 'stopped' : 'empty');
  }

  private exportsView({ text }: Look): TemplateResult {
    const { analysis, program } = this;
    const escaped = this.escaped?.store === analysis.dataset?.store ? this.escaped?.cells : undefined;
    const button = (label: string, act: Parameters<Analysis['write']>[0], kind = ''): TemplateResult =>
      html`<button
        class=${kind}
        ?disabled=${!analysis.outcome || Boolean(analysis.task)}
        @click=${() => analysis.write(act)}
      >
        ${label}
      </button>`;
    return html`<div class="row">
        ${button(
          text('downloadResults'),
          async (dataset, { naming }, signal) => {
            const { store } = dataset;
            const blob = await store.resultsFile(namesOf(naming));
            const cells = await store.escapedCells();
            signal.throwIfAborted();
            this.escaped = { cells, store };
            download(blob, resultsName(dataset));
          },
          analysis.outcome ? 'primary' : '',
        )}
        ${button(text('downloadReport'), async (dataset, outcome, signal) => {
          const report = await reportOf(analysis.work, dataset, outcome, this.language);
          if (!signal.aborted) download(report, fileName(dataset, 'report.html'));
        })}
        ${button(text('saveModel'), (dataset, { model, naming }) => download(modelFile(model, namesOf(naming)), fileName(dataset, 'model.json')))}
        ${button(text('copyPython'), (dataset, outcome) => this.copy('python', dataset, outcome))}
        ${button(text('copyR'), (dataset, outcome) => this.copy('r', dataset, outcome))}
      </div>
      <div role="status">
        ${escaped ? html`<p class="notice">${text('escapedCells', { count: count(escaped.count), cell: escaped.first })}</p>` : nothing}
      </div>
      ${
        program && program.model === analysis.outcome?.model
          ? html`<details class="notice" ?open=${!program.isCopied}>
              <summary><span role="status">${text(program.isCopied ? 'copied' : 'notCopied')}</span></summary>
              <pre tabindex="0" role="group" aria-label=${text('program')}>${program.source}</pre>
            </details>`
          : nothing
      }`;
  }

  private replaySection(dataset: Dataset, outcome: Outcome, { text }: Look): TemplateResult {
    const toggled = (event: Event): void => {
      this.isReplaying = (event.target as HTMLDetailsElement).open;
      this.requestUpdate();
    };
    return html`<section>
      <details ?open=${this.isReplaying} @toggle=${toggled}>
        <summary><h2>${text('replay')}</h2></summary>
        <p class="hint">${convergenceOf(outcome, text)} ${text('replayHelp')}</p>
        ${this.isReplaying ? replayView(dataset, outcome.model) : nothing}
      </details>
    </section>`;
  }

  private async copy(language: ProgramLanguage, dataset: Dataset, { model }: Outcome): Promise<void> {
    const {
      recipe,
      source: { file, options },
    } = dataset;
    const source = programFor(language, {
      modelFile: this.analysis.work.opened?.fileName ?? fileName(dataset, 'model.json'),
      tableFile: recipe.readsResults ? resultsName(dataset) : file.name,
      encoding: options.encoding ?? 'utf-8',
      recipe,
      columns: model.columns,
    });
    this.program = { source, model, isCopied: await copyText(source) };
  }

  private get isShown(): boolean {
    return this.getClientRects().length > 0;
  }

  private readonly dragged = (event: DragEvent): void => {
    if (!this.isShown || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    this.classList.toggle('dragging', event.type === 'dragover');
  };

  private readonly received = (event: DragEvent | ClipboardEvent): void => {
    this.classList.remove('dragging');
    const isPaste = 'clipboardData' in event;
    const content = isPaste ? event.clipboardData : event.dataTransfer;
    if (!this.isShown || !content) return;
    if (isPaste && isTyping(event)) return;
    // A spreadsheet copies a picture of the cells beside their text. A copied file has only its name as text.
    const cells = isPaste ? content.getData('text/plain') : '';
    const isPasted = /[\r\n]/.test(cells.trim());
    const files = isPasted ? [new File([cells], 'pasted.txt')] : [...content.files];
    if (files.length === 0) return;
    event.preventDefault();
    void this.analysis.open(...files.map((file) => ({ file, options: {}, isPasted })));
  };

  /** Ctrl+Z and Ctrl+Shift+Z, or the same with ⌘. */
  private readonly pressed = (event: KeyboardEvent): void => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === 'z';
    const { analysis } = this;
    if (!isShortcut || !this.isShown || isTyping(event)) return;
    if (!(event.shiftKey ? analysis.history.canRedo : analysis.history.canUndo)) return;
    event.preventDefault();
    void (event.shiftKey ? analysis.redo() : analysis.undo());
  };
}

customElements.define('mixwell-your-data', YourData);
