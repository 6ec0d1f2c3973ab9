import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { readPainting, writePainting } from '../../web/element/data/painting.js';
import { toSheet } from '../../web/element/data/sheet.js';
import { messages } from '../../web/element/messages/index.js';
import { Playback } from '../../web/element/playback.js';
import { attributeNames, Reader } from '../../web/element/settings/attributes.js';
import { applyChanges, known } from '../../web/element/settings/changes.js';
import { readFixed, readParameters, writeParameters } from '../../web/element/settings/parameters.js';
import { readSettings } from '../../web/element/settings/settings.js';
import type { StepRecord } from '../../web/lib/types/mixture.js';

test('the entry is safe to import on a server', async () => {
  expect((await import('../../web/element/index.js')).MixwellDemo).toBeTypeOf('function');
});

test('the manual names every attribute', () => {
  const manual = readFileSync('docs/embedding.md', 'utf8');
  expect(attributeNames.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test('each translation fills in the same values as the English', () => {
  const slots = (catalog: object) =>
    Object.entries(catalog).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]);
  expect(slots(messages.ko)).toEqual(slots(messages.en));
  expect(slots(messages.ja)).toEqual(slots(messages.en));
});

describe('attributes', () => {
  test.each(['1 2; -3 4', '1,2;−3,4;', '\n 1 2\n -3 4\n', '[[1, 2], [-3, 4]]', '1e0\t2.0 ; -3 +4'])(
    'points=%j',
    (points) => {
      expect(new Reader({ points }).table('points')).toEqual([
        [1, 2],
        [-3, 4],
      ]);
    },
  );

  test('a bare list is one column, or one mean where the data has that many columns', () => {
    expect(readParameters(new Reader({ means: '1 2' }), '')?.means).toEqual([[1], [2]]);
    expect(readParameters(new Reader({ means: '1 2' }), '', 2)?.means).toEqual([[1, 2]]);
  });

  test('weights are scaled, deviations squared, and components counted from 1', () => {
    expect(readParameters(new Reader({ weights: '1 3', means: '0 0; 1 1', sds: '2 3' }), '')).toMatchObject({
      weights: [0.25, 0.75],
      covariances: [
        [
          [4, 0],
          [0, 4],
        ],
        [
          [9, 0],
          [0, 9],
        ],
      ],
    });
    expect(readFixed(new Reader({ fixed: 'sds means:2 means:3' }))).toEqual({
      covariances: true,
      means: [1, 2],
    });
  });

  test.each([
    [{ k: '2.5' }, /k="2.5": give a whole number from 1 to 256/],
    [{ k: '' }, /k=""/],
    [{ speed: '0x10' }, /speed/],
    [{ views: 'plot graph' }, /"graph" is unknown/],
    [{ dataset: 'constructor' }, /unknown/],
    [{ dataset: 'iris', points: '1' }, /either/],
    [{ 'x-range': '3 1' }, /lower first/],
    [{ fixed: 'means:0' }, /fixed/],
    [{ sample: '1e9' }, /to 1000000/],
  ])('%j is refused by name', (attributes, message) => {
    expect(() => readSettings(attributes)).toThrow(message);
  });

  test('a written start reads back to a thousandth of a deviation, at any origin and scale', () => {
    const number = (min: number, max: number) => fc.double({ min, max, noNaN: true });
    const property = fc.property(number(-1e9, 1e9), number(-9, 9), (origin, power) => {
      const sd = 10 ** power;
      const written = writeParameters({ weights: [1], means: [[origin * sd]], covariances: [[[sd * sd]]] });
      const { means, covariances } = readParameters(new Reader(known(written)), '', 1)!;
      expect(means[0][0] / sd).toBeCloseTo(origin, 3);
      expect(covariances![0][0][0] / sd ** 2).toBeCloseTo(1, 3);
    });
    fc.assert(property, { seed: 1 });
  });

  test('a painting reads back as it was written', () => {
    const rows = fc.array(fc.tuple(fc.integer(), fc.integer()));
    const property = fc.property(rows, fc.uint8Array({ max: 1 }), (added, erased) => {
      const base = toSheet(
        [...erased].map(() => [0, 0]),
        ['x', 'y'],
      );
      expect(readPainting(new Reader(known(writePainting({ added, erased }))), base)).toEqual({
        added,
        erased,
      });
    });
    fc.assert(property, { seed: 1 });
  });

  test("a reader's change drops only what has lost its meaning", () => {
    const painted = { dataset: 'blobs', added: '1 2;', means: '0 0; 1 1', iteration: '3', speed: '2' };
    expect(applyChanges(painted, { speed: '5' })).toEqual({ ...painted, speed: '5' });
    expect(applyChanges(painted, { k: '4' })).toEqual({
      dataset: 'blobs',
      added: '1 2;',
      k: '4',
      speed: '2',
    });
    expect(applyChanges(painted, { dataset: 'iris' })).toEqual({ dataset: 'iris', speed: '2' });
    expect(applyChanges(painted, { seed: '1' })['sample-seed']).toBe('0');
  });
});

describe('playback', () => {
  beforeEach(() => {
    vi.useFakeTimers();
    vi.stubGlobal('requestAnimationFrame', (act) => setTimeout(act, 16));
    vi.stubGlobal('matchMedia', () => ({ matches: true }));
  });
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  /** Plays a source that only counts. `ending` says what its fourth M-step does. */
  function counting(ending: 'converges' | 'stalls' | 'throws' = 'converges') {
    let iteration = 0;
    const record = (phase: StepRecord['phase']) =>
      ({
        iteration,
        phase,
        converged: ending === 'converges' && iteration === 4,
      }) as StepRecord;
    const maximize = async () => {
      if (ending === 'throws' && iteration === 3) throw new Error('collapsed');
      if (ending === 'converges' || iteration < 3) iteration++;
      return record('maximize');
    };
    const shown: string[] = [];
    const source = { snapshot: record('start'), expect: async () => record('expect'), maximize };
    return {
      shown,
      playback: new Playback(source, () => {}, {
        shown: (state) => void shown.push(state.phase[0] + state.iteration),
      }),
    };
  }

  test.each([
    ['converges', 4],
    ['stalls', 3],
    ['throws', 3],
  ] as const)('stops where its source %s', async (ending, last) => {
    const { playback, shown } = counting(ending);
    playback.play();
    await vi.runAllTimersAsync();
    expect(shown).toEqual(['m1', 'm2', 'm3', 'm4'].slice(0, last));
    expect([playback.playing, playback.atEnd, !!playback.failure]).toEqual([
      false,
      true,
      ending === 'throws',
    ]);
  });

  test('steps asked for at once are taken in turn, and a second E-step changes nothing', async () => {
    const { playback, shown } = counting();
    await Promise.all([playback.expect(), playback.expect(), playback.maximize(), playback.step()]);
    expect(shown).toEqual(['e0', 'm1', 'm2']);
  });

  test('the latest seek wins, and a fraction is an E-step', async () => {
    const { playback, shown } = counting();
    await Promise.all([playback.seek(Infinity), playback.seek(1.5)]);
    expect(shown).toEqual(['e1']);
  });

  test('it loops, and sets no timer while suspended', async () => {
    const { playback, shown } = counting();
    playback.loop = true;
    playback.play();
    await vi.advanceTimersByTimeAsync(4000);
    expect(shown.slice(3, 6)).toEqual(['m4', 's0', 'm1']);
    playback.suspended = true;
    await vi.advanceTimersByTimeAsync(50);
    expect([vi.getTimerCount(), playback.playing]).toEqual([0, true]);
  });
});
