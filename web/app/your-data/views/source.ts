import { type TemplateResult, html, nothing } from 'lit';
import { menu } from '../../../element/widgets.js';
import { type Facts, MixwellError } from '../../../lib/index.js';
import type { ReadOptions } from '../../../lib/table/index.js';
import type { Analysis } from '../analysis.js';
import type { Dataset, Source } from '../dataset.js';
import { exampleFile } from '../example.js';
import type { Text } from '../messages/index.js';
import { Refusal } from '../refusal.js';
import type { Work } from '../work.js';

const ENCODINGS = [
  ['utf-8', 'UTF-8'],
  ['utf-16le', 'UTF-16 (Excel “Unicode text”)'],
  ['utf-16be', 'UTF-16 BE'],
  ['windows-1252', 'Windows-1252 (Western)'],
  ['windows-1250', 'Windows-1250 (Central European)'],
  ['windows-1251', 'Windows-1251 (Кириллица)'],
  ['euc-kr', 'EUC-KR, CP949 (한국어)'],
  ['shift_jis', 'Shift_JIS (日本語)'],
  ['euc-jp', 'EUC-JP (日本語)'],
  ['gb18030', 'GB18030 (简体中文)'],
  ['big5', 'Big5 (繁體中文)'],
  ['macintosh', 'Mac Roman'],
] as const;

function fileButton(label: string, kind: string, take: (file: File) => Promise<void>): TemplateResult {
  const changed = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const file = input.files?.[0];
    // Emptied, the input fires again when the same file is chosen after being mended.
    input.value = '';
    if (file) void take(file);
  };
  return html`<label class="button ${kind}">${label}<input type="file" @change=${changed} /></label>`;
}

function failureView(failure: Error, { settings }: Work, text: Text): TemplateResult {
  if (failure instanceof Refusal) return html`<p role="alert">${text(...failure.wording)}</p>`;
  const { count, limit }: Facts =
    failure instanceof MixwellError && failure.code === 'limit-exceeded' ? failure : {};
  // The library's remedy for too many columns is an option, which the page does not have.
  return limit && count === settings.columns.length
    ? html`<p role="alert">${text('tooManyColumns', { count, limit })}</p>`
    : html`<p role="alert" lang="en">${failure.message}</p>`;
}

/** Where a table or a model comes in, and what went wrong if it could not. */
export function sourceView(analysis: Analysis, text: Text): TemplateResult {
  const { failure, sources, history } = analysis;
  const { opened } = analysis.work;
  const open = (file: File): Promise<void> => analysis.open({ file, options: {} });
  const isUnread =
    failure instanceof MixwellError && ['invalid-encoding', 'invalid-table'].includes(failure.code);
  return html`<div class="drop ${analysis.dataset ? 'compact' : ''}">
      <div class="row">
        ${fileButton(text('chooseFile'), analysis.dataset ? '' : 'primary', open)}
        <button @click=${() => analysis.open({ file: exampleFile(), options: {}, isPasted: true })}>
          ${text('example')}
        </button>
        ${fileButton(text('openModel'), '', (file) => analysis.openModel(file))}
      </div>
      <p class="hint">${text('dropHint')}</p>
      ${
        history.canUndo || history.canRedo
          ? html`<div class="row">
              <button ?disabled=${!history.canUndo} @click=${() => analysis.undo()}>${text('undo')}</button>
              <button ?disabled=${!history.canRedo} @click=${() => analysis.redo()}>${text('redo')}</button>
            </div>`
          : nothing
      }
    </div>
    ${
      opened
        ? html`<div class="notice row">
            <p>${text('modelOpened', { name: opened.fileName, columns: opened.model.columns.join(', ') })}</p>
            <button @click=${() => analysis.closeModel()}>${text('closeModel')}</button>
          </div>`
        : nothing
    }
    ${
      failure
        ? html`<div class="notice failure">
            ${failureView(failure, analysis.work, text)}
            ${isUnread ? readingOptions(analysis, sources, text) : nothing}
          </div>`
        : nothing
    }`;
}

/** Changing one opens the same files again: a table, and any model that came with it. */
export function readingOptions(analysis: Analysis, sources: readonly Source[], text: Text): TemplateResult {
  const [{ options }] = sources;
  const reread = (changes: ReadOptions): void =>
    void analysis.open(...sources.map((source) => ({ ...source, options: { ...options, ...changes } })));
  const automatic = ['', text('automatic')] as const;
  return html`<div class="row choices" role="group" aria-label=${text('readingOptions')}>
    ${menu(text('encoding'), options.encoding ?? 'utf-8', ENCODINGS, (encoding) => reread({ encoding }))}
    ${menu(text('decimal'), options.decimal ?? '', [automatic, ['.', '1,234.5'], [',', '1.234,5']], (mark) =>
      reread({ decimal: mark === '.' || mark === ',' ? mark : undefined }),
    )}
    ${menu(
      text('header'),
      String(options.header ?? ''),
      [automatic, ['true', text('headerNames')], ['false', text('headerData')]],
      (choice) => reread({ header: choice ? choice === 'true' : undefined }),
    )}
  </div>`;
}

export function sheetMenu(analysis: Analysis, text: Text): unknown {
  const { workbook, source } = analysis.dataset ?? {};
  if (!workbook || !source || workbook.sheets.length < 2) return nothing;
  const choices = workbook.sheets.map((sheet) => [sheet, sheet] as const);
  return menu(
    text('sheet'),
    workbook.sheet,
    choices,
    (sheet) => void analysis.open({ file: source.file, options: { sheet } }),
  );
}

/** Why no column is chosen. */
function lackOf({ profiles, numbers }: Dataset): Parameters<Text>[0] {
  if (profiles.some(({ nature }) => nature === 'measurement')) return 'noColumns';
  return numbers.columns.length > 0 ? 'noMeasurements' : 'noNumbers';
}

/** The running task with its Cancel, or the ways on from a fit that did not finish. */
export function progressView(analysis: Analysis, text: Text): TemplateResult {
  const { task, dataset, outcome, model, failure } = analysis;
  const { settings, opened } = analysis.work;
  // Trying again would only be refused again.
  const isRefused = opened ? failure : failure instanceof MixwellError && failure.code === 'limit-exceeded';
  const isStopped = !task && dataset && !outcome && !isRefused;
  const hasColumns = opened ?? settings.columns.length > 0;
  const message = task
    ? text(task.kind)
    : isStopped
      ? text(opened ? 'unlabelled' : hasColumns ? 'stopped' : lackOf(dataset))
      : '';
  return html`<div class="progress row ${message ? 'active' : ''}">
    <p role="status">${message}</p>
    ${
      task
        ? html`<progress aria-label=${message} value=${task.fraction ?? nothing}></progress>
            <button @click=${() => analysis.cancel()}>${text('cancel')}</button>`
        : nothing
    }
    ${isStopped && model && !opened ? html`<button @click=${() => analysis.accept()}>${text('accept')}</button>` : nothing}
    ${isStopped && hasColumns ? html`<button @click=${() => analysis.resume()}>${text(opened ? 'labelAgain' : 'fitAgain')}</button>` : nothing}
    ${isStopped && analysis.history.canUndo ? html`<button @click=${() => analysis.undo()}>${text('goBack')}</button>` : nothing}
  </div>`;
}
