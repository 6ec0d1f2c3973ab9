/** Resolves to whether it was copied. There is no clipboard over plain HTTP, and the reader may refuse it. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Copies a field's text, or else selects it. Resolves to the message that says how it went. */
export async function copyField(field: HTMLTextAreaElement): Promise<'copied' | 'notCopied'> {
  if (await copyText(field.value)) return 'copied';
  field.focus();
  field.select();
  return 'notCopied';
}
