export function download(blob: Blob, name: string): void {
  const address = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href: address, download: name }).click();
  // Safari reads the blob only after its own dialogue.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
