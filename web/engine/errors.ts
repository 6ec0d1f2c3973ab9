/** The stable causes of failure. `docs/library.md` says what each means. */
export type ErrorCode =
  | 'invalid-data'
  | 'invalid-option'
  | 'unknown-option'
  | 'incompatible-options'
  | 'limit-exceeded'
  | 'collapsed'
  | 'invalid-model'
  | 'unsupported-version'
  | 'invalid-table'
  | 'invalid-encoding'
  | 'disposed'
  | 'out-of-memory'
  | 'worker-failed'
  | 'unsupported-platform';

/** A failure with a stable `code`, and a message that names the place, the cause and the remedy. */
export class MixwellError extends Error {
  override readonly name = 'MixwellError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
