/** Lets the page draw, between slices of long work. */
export const breathe = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));
