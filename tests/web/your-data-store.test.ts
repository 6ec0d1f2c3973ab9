import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { textIn } from '../../web/app/your-data/messages/index.js';
import { scoreRows } from '../../web/app/your-data/scores.js';
import { warningsOf } from '../../web/app/your-data/views/warnings.js';
import { TableStore } from '../../web/app/your-data/worker/store.js';
import { fit } from '../../web/lib/index.js';

/** A store whose rows have these probabilities, with k = 2 and a log-density of −1.5. */
async function labelled(source, probabilities, outlierScore = probabilities.map(() => 0.5)) {
  const store = new TableStore();
  await store.open(source, {});
  const findings = store.assign({
    k: 2,
    width: probabilities[0].length,
    probabilities: Float64Array.from(probabilities.flat()),
    logDensity: Float64Array.from(probabilities, () => -1.5),
    outlierScore: Float64Array.from(outlierScore),
  });
  const results = async (names = []) => Buffer.from(await store.resultsFile(names).arrayBuffer()).toString();
  return { store, findings, results };
}

describe('the results file', () => {
  const TWO = [
    [0.75, 0.25],
    [0, 1],
  ];

  test.each([
    [
      'spellings and line ends',
      'id,x\r\n007,"$1,200"\r\n008,(3)\r\n',
      'id,x,cluster,probability_1,probability_2,log_density\r\n007,"$1,200",1,0.75,0.25,-1.5\r\n008,(3),2,0,1,-1.5\r\n',
    ],
    [
      'semicolons and decimal commas',
      'n;x\na;1,50\nb;-2\n',
      'n;x;cluster;probability_1;probability_2;log_density\na;1,50;1;0,75;0,25;-1,5\nb;-2;2;0;1;-1,5\n',
    ],
    [
      'a title, an empty row and a total',
      'Sales\nn\tx\na\t1\n\nb\t2\nTotal\t3\n',
      'Sales\nn\tx\tcluster\tprobability_1\tprobability_2\tlog_density\na\t1\t1\t0.75\t0.25\t-1.5\n\nb\t2\t2\t0\t1\t-1.5\nTotal\t3\n',
    ],
    [
      'no header, and one column',
      '5\n6\n',
      'column 1,cluster,probability_1,probability_2,log_density\n5,1,0.75,0.25,-1.5\n6,2,0,1,-1.5\n',
    ],
    [
      'a name that is taken, and text beyond ASCII',
      'cluster,키\na,1\nb,2',
      '\uFEFFcluster,키,cluster_2,probability_1_2,probability_2_2,log_density_2\na,1,1,0.75,0.25,-1.5\nb,2,2,0,1,-1.5\n',
    ],
    [
      'an index',
      ',x\n0,5\n1,6\n',
      ',x,cluster,probability_1,probability_2,log_density\n0,5,1,0.75,0.25,-1.5\n1,6,2,0,1,-1.5\n',
    ],
    [
      'JSON',
      '[{"x":1,"n":null},{"x":2,"n":"b"}]',
      'x,n,cluster,probability_1,probability_2,log_density\r\n1,,1,0.75,0.25,-1.5\r\n2,b,2,0,1,-1.5\r\n',
    ],
  ])('keeps %s', async (_, source, expected) => {
    expect(await (await labelled(source, TWO)).results()).toBe(expected);
  });

  test('probabilities are written to 8 decimals', async () => {
    const shares = [0.000123456789, 0.1, 4e-9, 6e-9, 0.999999996];
    const { results } = await labelled(
      'x\n1\n2\n3\n4\n5',
      shares.map((share) => [share, 1 - share]),
    );
    const written = (await results())
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[2]);
    expect(written).toEqual(['0.00012346', '0.1', '0', '0.00000001', '1']);
  });

  test('noise is cluster 0, and given names get a column', async () => {
    const { results } = await labelled('x\n1\n2\n3', [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ]);
    expect((await results(['=big', ''])).split('\n')).toEqual([
      'x,cluster,cluster_name,probability_1,probability_2,probability_noise,log_density',
      "1,1,'=big,1,0,0,-1.5",
      '2,2,2,0,1,0,-1.5',
      '3,0,noise,0,0,1,-1.5',
      '',
    ]);
  });

  test.each([
    ...['=1+1', '+SUM(A1)', '-2+3', '@A1', ' =1', '\t=1', '＝1'].map((cell) => [cell, `'${cell}`]),
    ...['-3', '-1.5e3', '+4', '-$5', '-12%', '-', 'a=b'].map((cell) => [cell, cell]),
  ])('%j is written as %j', async (cell, expected) => {
    const { results } = await labelled(
      Papa.unparse([
        ['=n', 'x'],
        ['a', 1],
        [cell, 2],
      ]),
      TWO,
    );
    const { data } = Papa.parse(await results());
    expect([data[0][0], data[2][0]]).toEqual(["'=n", expected]);
  });

  test('counts the cells that it gave an apostrophe', async () => {
    const { store, results } = await labelled('phone,x\n+44 20 7946 0958,-1\n@home,2', TWO);
    await results();
    expect(store.escapedCells()).toEqual({ count: 2, first: '+44 20 7946 0958' });
  });

  test('any text comes back as it was typed', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a1 ,;\t"\n<é'), maxLength: 8 });
    const property = fc.asyncProperty(
      fc.array(cell, { minLength: 1 }),
      fc.constantFrom(',', ';', '\t'),
      async (cells, delimiter) => {
        const rows = [['x', 'note', 'y'], ...cells.map((text, row) => [`${row}5`, `n${text}`, '2'])];
        const { results } = await labelled(
          Papa.unparse(rows, { delimiter }),
          cells.map(() => [1, 0]),
        );
        const { data } = Papa.parse(await results(), { delimiter, newline: '\r\n', skipEmptyLines: true });
        expect(data.map((row) => row.slice(0, 3))).toEqual(rows);
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

test('sizes, the listed rows and a cross-table count what they say', async () => {
  const first = Array.from({ length: 30 }, (_, row) => (row < 20 ? 0.99 - row / 50 : 0));
  const source = ['kind,x', ...first.map((_, row) => `${row % 3 ? 'b' : 'a'},${row}`)].join('\n');
  const scores = first.map((_, row) => ((row * 7) % 30) / 30);
  const { store, findings } = await labelled(
    source,
    first.map((share) => [share, 1 - share]),
    scores,
  );
  expect(findings).toMatchObject({ sizes: [20, 10], unsureCount: 10 });
  expect(findings.leastCertain.map(({ row }) => row)).toEqual([20, 19, 18, 17, 16, 15, 14, 13, 12, 11]);
  expect(findings.leastCertain[0]).toMatchObject({ cluster: 0, runnerUp: 1, cells: ['b', '19'] });
  expect(findings.outliers.slice(0, 2).map(({ row }) => row)).toEqual([18, 5]);
  expect(store.crossTable(0)).toEqual({
    column: 'kind',
    levels: ['a', 'b'],
    counts: [
      [7, 13],
      [3, 7],
    ],
  });
});

test('the cross-table that is offered has the most telling column with common values', async () => {
  const rows = Array.from(
    { length: 40 },
    (_, row) => `n${row >> 1},${'ab'[row % 2]},${row < 18 ? 'x' : 'y'},${String(row).padStart(3, '0')}`,
  );
  const halves = rows.map((_, row) => (row < 20 ? [1, 0] : [0, 1]));
  const { store, findings } = await labelled(['name,coin,side,zip', ...rows].join('\n'), halves);
  expect(store.crossTable()).toEqual({
    column: 'side',
    levels: ['x', 'y'],
    counts: [
      [18, 2],
      [0, 20],
    ],
  });
  expect(findings.outliers.map(({ cells }) => cells[3])).toContain('005');
});

describe('a warning', () => {
  const text = textIn('en');
  const waves = Array.from({ length: 60 }, (_, row) => Math.sin(row));

  test('numbers a cluster as the page does', async () => {
    const model = await fit([...waves, 50, 50, 50], { init: { means: [[0], [50]] }, workers: 0 });
    expect(warningsOf(model, text)).toContainEqual(expect.stringMatching(/^Cluster 2 is a small group/));
  });

  test('names the column, and no option of the library', async () => {
    const rows = waves.map((x) => ({ x, "it's' is fixed": 1 }));
    const model = await fit(rows, { k: 3, maxIterations: 1, workers: 0 });
    const warnings = warningsOf(model, text);
    expect(warnings[0]).toMatch(/^it's' is fixed has one value/);
    expect(warnings).toContain(text('unsettled'));
  });

  test('takes its facts from its fields, and does without those that it lacks', () => {
    const warnings = [
      { code: 'piled-column', column: 'dose', value: -999 },
      { code: 'repeated-rows', count: 1500 },
      { code: 'small-cluster' },
      { code: 'some-later-warning' },
    ].map((warning) => ({ ...warning, message: 'Component 7 is odd.' }));
    expect(warningsOf({ warnings }, text)).toEqual([
      expect.stringMatching(/^dose is exactly -999 in many rows/),
      expect.stringContaining('as for 1,500 rows'),
      expect.stringMatching(/^A cluster is a small group/),
      'Component 7 is odd.',
    ]);
  });
});

test('far rows are ranked by their distance, though noise gives them one density', async () => {
  const near = Array.from({ length: 300 }, (_, row) => Math.sin(row) + Math.sin(row * row));
  const store = new TableStore();
  const { numbers } = await store.open(['x', ...near, 60, -900, 300, -150].join('\n'), {});
  const model = await fit(numbers, { k: 1, noise: true, workers: 0 });
  const { outliers } = store.assign(await scoreRows(model, numbers, { workers: 0 }));
  expect(outliers.slice(0, 4).map(({ cells }) => cells[0])).toEqual(['-900', '300', '-150', '60']);
});
