/** Copies a field's text, and resolves to the message that says how it went. */
export async function copyField(field: HTMLTextAreaElement): Promise<'copied' | 'notCopied'> {
  try {
    await navigator.clipboard.writeText(field.value);
    return 'copied';
  } catch {
    // There is no clipboard over plain HTTP, and the reader may refuse it.
    field.focus();
    field.select();
    return 'notCopied';
  }
}
