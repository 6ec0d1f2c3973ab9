/** The part of gifenc that Share uses. The package has no types of its own. */
declare module 'gifenc' {
  type Pixels = Uint8Array | Uint8ClampedArray;

  interface FrameOptions {
    readonly palette?: number[][];
    readonly transparent?: boolean;
    readonly transparentIndex?: number;
    readonly delay?: number;
    readonly dispose?: number;
  }

  export function quantize(rgba: Pixels, colors: number): number[][];
  export function nearestColorIndex(palette: number[][], color: number[]): number;
  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
    bytesView(): Uint8Array;
  };
}
