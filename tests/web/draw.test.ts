import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createFrame, paddedRange } from '../../web/draw/axes.js';
import { blend, toOklab, toRgb, type Palette } from '../../web/draw/color.js';
import { glide, type Component } from '../../web/draw/components.js';
import { curveHeight, drawCurves } from '../../web/draw/curves.js';
import { semiAxes } from '../../web/draw/ellipses.js';
import { formatNumber } from '../../web/draw/format.js';

const seeded = { seed: 1 };
const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const component = fc
  .tuple(between(0.1, 5), between(0.1, 5), between(-0.99, 0.99))
  .map(([x, y, correlation]): Component => ({
    weight: 1,
    mean: [0, 0],
    spread: [x * x, correlation * x * y, y * y],
  }));
const frame = createFrame(
  { width: 600, height: 400 },
  { range: [-5, 5], label: '' },
  { range: [0, 100], label: '' },
);

describe('colours', () => {
  test('sRGB red is where CSS Color 4 puts it in OKLab', () => {
    expect(toOklab([255, 0, 0])).toEqual(
      [0.62796, 0.22486, 0.12585].map((value) => expect.closeTo(value, 4)),
    );
  });

  test('every colour survives the trip through OKLab', () => {
    const byte = fc.integer({ min: 0, max: 255 });
    fc.assert(
      fc.property(fc.tuple(byte, byte, byte), (rgb) => void expect(toRgb(toOklab(rgb))).toEqual(rgb)),
      seeded,
    );
  });

  test('responsibilities blend in OKLab, and the last column is noise', () => {
    const palette = {
      componentLabs: [toOklab([0, 0, 0]), toOklab([255, 255, 255])],
      noiseLab: toOklab([1, 2, 3]),
    };
    const colors = blend(palette as unknown as Palette, { values: [0.5, 0.5, 0, 0, 0, 1], width: 3 }, 2);
    // color-mix(in oklab, black, white) is #636363.
    expect([...colors]).toEqual([99, 99, 99, 1, 2, 3]);
  });
});

describe('components', () => {
  test('semi-axes are perpendicular on screen, and end one deviation from the mean', () => {
    const property = fc.property(component, (each) => {
      const [xx, xy, yy] = each.spread;
      const [long, short] = semiAxes(frame, each);
      expect(long[0] * short[0] + long[1] * short[1]).toBeCloseTo(0, 6);
      for (const axis of [long, short]) {
        const [x, y] = [axis[0] / frame.x.slope, axis[1] / frame.y.slope];
        expect((yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy)).toBeCloseTo(1, 4);
      }
    });
    fc.assert(property, seeded);
  });

  test('a gliding ellipse never gets thinner in area than both its ends', () => {
    const area = ({ spread: [xx, xy, yy] }: Component) => xx * yy - xy * xy;
    const property = fc.property(component, component, between(0, 1), (from, to, share) => {
      expect(area(glide([from], [to], share)[0])).toBeGreaterThan(0.999 * Math.min(area(from), area(to)));
    });
    fc.assert(property, seeded);
  });

  test('curves have the heights of the normal and Student tables', () => {
    const standard: Component = { weight: 1, mean: [0, 0], spread: [1, 0, 0] };
    expect(curveHeight(standard, 1)).toBeCloseTo(0.24197, 5);
    expect(curveHeight({ ...standard, degreesOfFreedom: 3 }, 1)).toBeCloseTo(0.20675, 3);
  });
});

describe('axes', () => {
  test.each([
    [-1130.26396, 0.001, '−1130.264'],
    [-0.0001, 0.01, '0.00'],
    [1700000001, 1, '1700000001'],
    [2.5e-9, 5e-10, '2.5e−9'],
    [0, 1e-9, '0'],
  ])('%d to %d is %s', (value, resolution, text) => {
    expect(formatNumber(value, resolution)).toBe(text);
  });

  test('ticks read differently from each other at any origin and scale', () => {
    const property = fc.property(between(-1e6, 1e6), between(-12, 12), (origin, power) => {
      const range = paddedRange([origin, origin + 1].map((value) => value * 10 ** power));
      const { x } = createFrame({ width: 900, height: 300 }, { range, label: '' }, { range, label: '' });
      expect(x.ticks.length).toBeGreaterThan(1);
      expect(new Set(x.ticks.map(([, text]) => text)).size).toBe(x.ticks.length);
    });
    fc.assert(property, seeded);
  });
});

test('a component that is narrower than a pixel is stroked as a spike', () => {
  let path: number[] = [];
  const stroked: number[] = [];
  const pen = {
    ...Object.fromEntries(
      ['save', 'restore', 'fill', 'setLineDash', 'moveTo'].map((name) => [name, () => {}]),
    ),
    beginPath: () => (path = []),
    lineTo: (_: number, y: number) => path.push(y),
    stroke: () => stroked.push(...path),
  };
  const surface = { pen, height: 400, palette: { components: ['red'] } };
  drawCurves(surface as never, frame, [{ weight: 1, mean: [0.123, 0], spread: [1e-10, 0, 0] }]);
  expect(Math.min(...stroked)).toBeLessThan(frame.top);
  expect(Math.max(...stroked)).toBeCloseTo(frame.bottom);
});
