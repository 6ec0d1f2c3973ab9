import { dsvFormat } from 'd3-dsv';
import { randomLcg, randomUniform } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../web/lib/table/index.js';

const columnsOf = (table) => Object.fromEntries(table.columns.map(({ name, values }) => [name, [...values]]));
const read = async (source, options?) => columnsOf(await readTable(source, options));
const notesOf = async (source) => (await readTable(source)).notes.join('\n');

const CLEAN = 'name,x,y\nAnn,1.5,20\nBo,-2.25,30\nCy,3,40\n';
const EXPECTED = { name: ['Ann', 'Bo', 'Cy'], x: [1.5, -2.25, 3], y: [20, 30, 40] };

describe('a file as people save it', () => {
  test.each([
    ['clean', CLEAN],
    ['byte-order mark, in text', `\uFEFF${CLEAN}`],
    ['byte-order mark, in bytes', new TextEncoder().encode(`\uFEFF${CLEAN}`)],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['mixed line ends', 'name,x,y\r\nAnn,1.5,20\nBo,-2.25,30\rCy,3,40'],
    ['tabs, as a paste has', CLEAN.replaceAll(',', '\t')],
    ['bars', CLEAN.replaceAll(',', '|')],
    ['semicolons', CLEAN.replaceAll(',', ';')],
    ['decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
    ['decimal commas between tabs', CLEAN.replaceAll(',', '\t').replaceAll('.', ',')],
    ['quoted decimal commas', 'name,x,y\nAnn,"1,5",20\nBo,"-2,25",30\nCy,3,40'],
    ['aligned spaces', '  name     x   y\n  Ann    1.5  20\n  "Bo" -2.25  30 \n  Cy\t3  40\n'],
    ['quotes', CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll('\n', '\r\n')],
    ['padding', CLEAN.replaceAll(',', ' , ')],
    ['spaces before quotes', CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ', ')],
    ['a separator after each row', CLEAN.replaceAll('\n', ',\n')],
    ['a separator after each row of data', CLEAN.replaceAll('0\n', '0,\n')],
    ['an empty first column', CLEAN.replace(/^(?=.)/gm, ',')],
  ])('%s gives the clean table, with nothing to note', async (_, source) => {
    const table = await readTable(source);
    expect(columnsOf(table)).toEqual(EXPECTED);
    expect(table).toMatchObject({ rowCount: 3, notes: [] });
    expect(table.columns.map(({ kind }) => kind)).toEqual(['text', 'number', 'number']);
    expect(table.columns[1].values).toBeInstanceOf(Float64Array);
  });

  test.each([
    ['a sep= line', `sep=:\n${CLEAN.replaceAll(',', ':')}`, /comments: line 1/],
    ['comments', `# made by A, B, C\n${CLEAN.replace('Bo', '# check\nBo')}`, /line 1 .*line 4/],
    ['a title', `Survey of 2024\n${CLEAN}`, /above the table: line 1 \("Survey of 2024"\)/],
    ['a padded title', `Survey,,\n,,\n${CLEAN}`, /above the table: line 1/],
    ['export details', `Source,us\nYear,2024\n\n${CLEAN}`, /line 1 .*line 2/],
    ['group names', `,Size,Size\n${CLEAN}`, /above the table: line 1/],
    ['units', CLEAN.replace('\n', '\n,cm,kg\n'), /units below the header: line 2/],
    ['empty rows', CLEAN.replace('Bo', '\n  \n,,\nBo'), /empty rows: line 3, line 4, line 5/],
    ['a total', `${CLEAN}Total,2.25,90\n`, /below the table: line 5/],
    ['a footnote', `${CLEAN}\nFrom our survey\n`, /below the table: line 6/],
    ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`, /line 1 .*line 6/],
  ])('%s is skipped, with a note', async (_, source, note) => {
    expect(await read(source)).toEqual(EXPECTED);
    expect(await notesOf(source)).toMatch(note);
  });

  test.each([
    ['no header', '1,2\n3,4', { 'column 1': [1, 3], 'column 2': [2, 4] }],
    ['no header, with text', 'a,2\nb,4', { 'column 1': ['a', 'b'], 'column 2': [2, 4] }],
    ['no header, one column', '1.5\n2\n3', { 'column 1': [1.5, 2, 3] }],
    ['no header, decimal commas', '1,5;2,5\n3,5;4,5', { 'column 1': [1.5, 3.5], 'column 2': [2.5, 4.5] }],
    ['one column of decimal commas', 'x\n1,5\n2,25\n3,5', { x: [1.5, 2.25, 3.5] }],
    ['one column with a spaced name', 'body mass\n1\n2', { 'body mass': [1, 2] }],
    ['one column of spaced text', 'name\nAnn Lee\nBo Kim', { name: ['Ann Lee', 'Bo Kim'] }],
    ['repeated names', 'x,x,x (2)\n1,2,3', { x: [1], 'x (3)': [2], 'x (2)': [3] }],
    ['years as names', 'land,2023,2024\na,1,2\nb,3,4', { land: ['a', 'b'], 2023: [1, 3], 2024: [2, 4] }],
    ["pandas' numbers as names", ',0,1\n0,5,6\n1,7,8', { 'column 1': [0, 1], 0: [5, 7], 1: [6, 8] }],
    ["NumPy's header", '# x y\n1 2\n3 4', { x: [1, 3], y: [2, 4] }],
    ["R's row names", '"x" "y"\n"a" 1 2\n"b" 3 4', { 'column 1': ['a', 'b'], x: [1, 3], y: [2, 4] }],
    ['cells that begin with #', '#,x\n#1,5\n#2,6', { '#': ['#1', '#2'], x: [5, 6] }],
    ['#N/A first in a row', 'x,y\n1,2\n#N/A,\n3,4', { x: [1, NaN, 3], y: [2, NaN, 4] }],
    ['a first row with no numbers', 'n,x\na,NA\nb,1\nc,2', { n: ['a', 'b', 'c'], x: [NaN, 1, 2] }],
    ['a last row with no numbers', 'n,x\na,1\nb,2\nc,', { n: ['a', 'b', 'c'], x: [1, 2, NaN] }],
    ['Total as an inner row', 'n,x\na,1\nTotal,2\nc,3', { n: ['a', 'Total', 'c'], x: [1, 2, 3] }],
    ['quoted separators and breaks', 'n,x\n"a,""b""\nc",1', { n: ['a,"b"\nc'], x: [1] }],
    [
      'a cell that only begins with a quotation',
      'n\tx\n"Bob" Smith\t1\n"5\t2',
      { n: ['"Bob" Smith', '"5'], x: [1, 2] },
    ],
    ['the same between commas', 'n,x\n"Bob" Smith,1', { n: ['"Bob" Smith'], x: [1] }],
    [
      'another separator in every quoted cell',
      '"a;b","c;d"\n"e;f","g;h"',
      { 'a;b': ['e;f'], 'c;d': ['g;h'] },
    ],
    ['an empty quoted cell between spaces', 'n x\n"" 1\n"b" 2', { n: ['', 'b'], x: [1, 2] }],
    ['long identifiers', 'id,x\n9007199254740993,1', { id: ['9007199254740993'], x: [1] }],
  ])('%s', async (_, source, expected) => {
    expect(await read(source)).toEqual(expected);
  });

  const below = ['0.1,0.3,0.2', '0.9,0.4,0.5', '0.7,0.8,0.9', '0.2,0.1,0.6', '0.5,0.5,0.3'];
  test.each(['400,410,420', '1990,2000,2015', '412.5,530,701', '4000,3998,3996'])(
    '%s is a header',
    async (names) => {
      const table = await readTable(
        [`sample,${names}`, ...below.map((row, at) => `s${at},${row}`)].join('\n'),
      );
      expect(table.columns.map(({ name }) => name).join()).toBe(`sample,${names}`);
      expect(table).toMatchObject({ rowCount: 5, remarks: [{ code: 'numeric-header', line: 1 }] });
    },
  );

  test('the first of some random rows is not taken for a header', async () => {
    const random = randomUniform.source(randomLcg(1))();
    for (let trial = 0; trial < 300; trial++) {
      const [width, scale] = [2 + (trial % 4), [5, 100, 3000][trial % 3]];
      const rows = Array.from({ length: 12 }, () =>
        Array.from({ length: width }, () => Math.round(scale * random())),
      );
      expect((await readTable(rows.join('\n'))).rowCount, rows.join('\n')).toBe(12);
    }
  });

  test.each([
    ['numbers', ['20', '21'], [20, 21]],
    ['words', ['Young', 'Old'], ['Young', 'Old']],
  ])("Qualtrics' three rows of headers, above %s", async (_, [first, second], answers) => {
    const keys = ['startDate', 'duration', 'QID1'].map((key) => `"{""ImportId"":""${key}""}"`);
    const head = `StartDate,Duration (in seconds),Q1\nStart Date,Duration (in seconds),How old are you?\n${keys}\n`;
    const table = await readTable(`${head}2024-01-01,100,${first}\n2024-01-02,101,${second}\n`);
    expect(columnsOf(table)).toEqual({
      StartDate: ['2024-01-01', '2024-01-02'],
      'Duration (in seconds)': [100, 101],
      Q1: answers,
    });
    expect(table.remarks).toMatchObject([{ code: 'skipped-subheader', line: 2, count: 2 }]);
  });

  test('questions below the names are skipped, but a row of stray words is not', async () => {
    expect((await read('who,Q1,Q2\nName,Age?,Height?\na,1,2\nb,3,4')).who).toEqual(['a', 'b']);
    expect((await read('who,Q1,Q2\nz,lost,lost\na,1,2\nb,3,4')).who).toEqual(['z', 'a', 'b']);
  });

  test('any text in quoted cells is read as d3-dsv wrote it', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a,;\t"\n '), maxLength: 6 }).map((text) => `${text}a`);
    const property = fc.asyncProperty(
      fc.array(cell, { minLength: 3 }),
      fc.constantFrom(...',;\t'),
      async (cells, separator) => {
        const text = dsvFormat(separator).formatRows([
          ['x', 'note', 'y'],
          ...cells.map((note) => ['1', note, '2']),
        ]);
        expect((await read(text)).note).toEqual(cells.map((note) => note.trim()));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('the option `header` overrules the judgement', async () => {
    expect(await read('5,7\n1,2', { header: true })).toEqual({ 5: [1], 7: [2] });
    expect(await read('a,b\nc,d', { header: false })).toEqual({
      'column 1': ['a', 'c'],
      'column 2': ['b', 'd'],
    });
  });

  test('any numbers survive any separator, decimal mark and line end', async () => {
    const number = fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map((value) => value + 0);
    const rows = fc.array(fc.tuple(number, number), { maxLength: 8 });
    const dialect = fc.constantFrom([',', '.'], [';', ','], [';', '.'], ['\t', ','], [' ', '.'], ['|', '.']);
    const property = fc.asyncProperty(
      rows,
      dialect,
      fc.constantFrom('\n', '\r\n', '\r'),
      async (random, [separator, mark], end) => {
        const all = [[0.5, 0.25], ...random];
        const lines = [['x', 'y'], ...all].map((row) =>
          row.map((cell) => String(cell).replace('.', mark)).join(separator),
        );
        expect(await read(lines.join(end))).toEqual({ x: all.map(([x]) => x), y: all.map(([, y]) => y) });
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

describe('numbers', () => {
  const column = async (cells, options?) =>
    (await read(`n\tx\n${cells.map((cell) => `a\t${cell}`).join('\n')}`, options)).x;

  // prettier-ignore
  test.each([
    ['1,234,567.5', 1234567.5], ['1.234.567,5', 1234567.5], ['1 234,5', 1234.5], ['1\u202f234', 1234],
    ["1'234.5", 1234.5], ['12,34,567', 1234567], ['$1,200', 1200], ['-$5', -5], ['$-5', -5], ['($1,200.50)', -1200.5],
    ['1.200,50 €', 1200.5], ['₩1,200', 1200], ['1,200원', 1200], ['(300)', -300], ['300-', -300], ['−3', -3],
    ['12%', 0.12], ['1.1%', 0.011], ['1,5 %', 0.015], ['1.5E+03', 1500], ['1,5e-3', 0.0015], ['+.5', 0.5],
    ['１２．５', 12.5], ['007', 7],
  ])('%s is %d', async (cell, value) => {
    expect(await column([cell])).toEqual([value]);
  });

  test('a decimal of any length is rounded as `Number` rounds it, with either mark', async () => {
    const cells = fc.sample(fc.stringMatching(/^[+-]?\d{0,12}\.\d{1,12}$/), { seed: 1, numRuns: 2000 });
    const withCommas = cells.map((cell) => cell.replace('.', ','));
    expect(await column(cells, { decimal: '.' })).toEqual(cells.map(Number));
    expect(await column(withCommas, { decimal: ',' })).toEqual(cells.map(Number));
  });

  test.each(['', 'NA', 'n/a', '#N/A', 'NaN', 'null', '-', '?'])('"%s" is missing', async (cell) => {
    expect(await column(['1', cell, '2'])).toEqual([1, NaN, 2]);
  });

  test.each(['01.02.2024', '2024-01-02', '1/2', '12:30', '0x1F', '10²', '1$2', '1,23,4', '1e999', '--5'])(
    '%s is text',
    async (cell) => {
      expect(await column([cell, cell])).toEqual([cell, cell]);
    },
  );

  test('an ambiguous mark follows the rest of its column, then the rest of the file', async () => {
    expect(await column(['1,200', '2,5'])).toEqual([1.2, 2.5]);
    expect(await column(['1,200', '2.5'])).toEqual([1200, 2.5]);
    expect(await read('x;y\n1.200;2,5')).toEqual({ x: [1200], y: [2.5] });
  });

  test('with nothing to go by, it is noted or refused, and an option settles it', async () => {
    expect(await notesOf('x\ty\n1,200\t1')).toMatch(/"1,200" \(line 2\) to mark thousands/);
    await expect(readTable('x;y\n1.200;1')).rejects.toThrow(/"1.200" \(line 2\) is ambiguous/);
    expect(await read('x;y\n1.200;1', { decimal: ',' })).toEqual({ x: [1200], y: [1] });
    expect(await read('x;y\n1.200;1', { decimal: '.' })).toEqual({ x: [1.2], y: [1] });
  });

  test('rows far below the first can overturn the reading of a column', async () => {
    expect((await column([...Array(500).fill('1,200'), '2,5']))[0]).toBe(1.2);
    expect((await column([...Array(500).fill('007'), ...Array(500).fill('B7')]))[0]).toBe('007');
  });

  test.each(['oops', 'inf', '#DIV/0!', '2,5'])('a stray %s is reported with its place', async (stray) => {
    const source = `n\tx\n"a\nb"\t1.5\nc\t${stray}\nd\t2.5`;
    expect((await read(source)).x).toEqual([1.5, NaN, 2.5]);
    expect(await notesOf(source)).toMatch(new RegExp(`Column "x" .*"${stray}" \\(line 4\\)`));
  });

  test('a stray word in the first row does not become the header', async () => {
    expect(await read('x,y\noops,1\n2,3\n4,5')).toEqual({ x: [NaN, 2, 4], y: [1, 3, 5] });
    expect(await read('x\noops\n2\n4')).toEqual({ x: [NaN, 2, 4] });
  });

  test('a cell below a limit is half the limit, and one above a limit is the limit', async () => {
    const cells = ['<1', '5', '≤ 0.5', '<=4', '<-2', '>100', '≥1,000.5'];
    const { columns, remarks } = await readTable(`x\tn\n${cells.map((cell) => `${cell}\ta`).join('\n')}`);
    expect([...columns[0].values]).toEqual([0.5, 5, 0.25, 2, -2, 100, 1000.5]);
    expect(remarks).toMatchObject([
      { code: 'below-limit', column: 'x', row: 0, limit: 1, value: 0.5, count: 4 },
      { code: 'above-limit', column: 'x', row: 5, limit: 100, value: 100, count: 2 },
    ]);
  });

  test.each([[['<5', '>=5', '<5']], [['<18', '18-65', '>65', '18-65']]])(
    'the bands %j are text',
    async (cells) => {
      expect(await column(cells)).toEqual(cells);
    },
  );

  test('mixed units, and numbers with units, are noted', async () => {
    expect(await notesOf('x\n$5\n€6')).toMatch(/mixes units: "\$5" \(line 2\), "€6" \(line 3\)/);
    expect(await notesOf('x,y\n5 kg,1\n6 kg,2')).toMatch(
      /"x" was read as text, because of "5 kg" \(line 2\)/,
    );
  });
});

describe('a broken file', () => {
  test.each([
    ['x,y\n1,2\n3\n5,6', /Line 3 has 1 cell, but line 1 has 2/],
    ['x,y\n1,2\n1,200,4\n5,6', /Line 3 has 3 cells, but line 1 has 2.*quotation marks/],
    ['x,y\n1,1,200\n2,3,400', /Line 2 has 3 cells, but line 1 has 2/],
    ['x,y,z\n1,2\n3,4', /Line 2 has 2 cells, but line 1 has 3/],
    ['n,x,y\na,1,2\nb,3,4\nc,5', /Line 4 has 2 cells/],
    ['n,x\na,1\n"b,2\nc,3', /Line 3 has a quotation mark/],
    ['x,y\n', /no rows of data/],
    [' \n', /is empty/],
  ])('%j is refused, by line and cause', async (source, message) => {
    const failure = readTable(source, { name: 'bad.csv' });
    await expect(failure).rejects.toMatchObject({
      code: 'invalid-table',
      message: expect.stringMatching(/^bad.csv: /),
    });
    await expect(failure).rejects.toThrow(message);
  });

  test('any text gives a rectangular table or a MixwellError', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'12a,;. \t"#\n\n\r[]{}:'), maxLength: 30 });
    const property = fc.asyncProperty(text, (source) =>
      readTable(source).then(
        (table) => table.columns.every(({ values }) => values.length === table.rowCount),
        (error) => error.name === 'MixwellError',
      ),
    );
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
