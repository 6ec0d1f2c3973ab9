// Features whose categorical columns are coded as they are read, a chunk at a time.
import { nextTask } from '../../engine/platform.js';
import type { ColumnKey, Level, Rows, Table } from '../types/data.js';
import { plain } from '../values.js';
import {
  chooseFeatures,
  chosenFrom,
  chunksOf,
  matchFeatures,
  pick,
  type Features,
  type Picked,
} from './features.js';
import { ColumnKinds } from './kinds.js';
import { levelLists, Levels, type Coding, type Unlisted } from './levels.js';
import { sourceOf, type Source } from './source.js';

/** The cells of one of the picked columns. A model's own result holds codes, which are read as its levels. */
export function cellsOf(data: unknown, { source, columns }: Picked, place: number): (row: number) => unknown {
  const cellAt = source.cells(columns[place]);
  const levels = new Map(Object.entries((data as Rows).levels ?? {})).get(source.names[columns[place]]);
  return levels ? (row) => levels[cellAt(row) as number] : cellAt;
}

/** `names` are the model's own for the picked columns, by which `coding` knows them. */
export function coded(data: unknown, picked: Picked, coding: Coding, names = picked.names): Features {
  const width = names.length;
  const numberPlaces = [...names.keys()].filter((place) => !coding.has(names[place]));
  if (numberPlaces.length === width || picked.length === 0) return picked;
  const numberColumns = numberPlaces.map((place) => picked.columns[place]);
  const categorical = names.flatMap((name, place) => {
    const levels = coding.get(name);
    return levels ? [{ place, levels, cellAt: cellsOf(data, picked, place) }] : [];
  });
  return {
    length: picked.length,
    names,
    read(first, count) {
      const numbers = picked.source.read(numberColumns, first, count);
      const values = new Float64Array(count * width);
      for (let row = 0, next = 0; row < count; row++) {
        for (const place of numberPlaces) values[row * width + place] = numbers[next++];
      }
      for (const { place, levels, cellAt } of categorical) {
        for (let row = 0; row < count; row++)
          values[row * width + place] = levels.code(cellAt(first + row), first + row);
      }
      return values;
    },
  };
}

/** The listed columns, or else the numeric ones and those that `kinds` takes, in the order that the core wants. */
export function pickByKinds(
  data: unknown,
  source: Source,
  kinds: ColumnKinds,
  keys?: readonly ColumnKey[],
): Picked {
  const { names } = source;
  kinds.check(names);
  const numeric = new Set(source.numeric);
  const isIndex = (column: number): boolean => (data as Table).columns?.[column]?.role === 'index';
  const taken = [...names.keys()].filter((at) => numeric.has(at) || kinds.takes(names[at], isIndex(at)));
  const columns = keys === undefined && taken.length > 0 ? taken : chosenFrom(source, keys).columns;
  return pick(
    source,
    kinds.numericFirst(columns, (column) => names[column]),
  );
}

/** Features to fit, which also tell the core their levels. */
export const withLevels = (features: Features, coding: Coding): Features =>
  coding.size > 0 ? { ...features, levels: plain(levelLists(coding)) } : features;

/** The features of a fit with these options. One pass over the categorical columns finds their levels. */
export async function chooseByKinds(
  data: unknown,
  options: {
    readonly columns?: readonly ColumnKey[];
    readonly kinds?: unknown;
    readonly signal?: AbortSignal;
  },
): Promise<Features> {
  if (options.kinds === undefined) return chooseFeatures(data, options.columns);
  const source = await sourceOf(data);
  const kinds = new ColumnKinds(options.kinds, source.names);
  const picked = pickByKinds(data, source, kinds, options.columns);
  const found = picked.names.flatMap((name, place) =>
    kinds.isCategorical(name)
      ? [{ name, levels: kinds.levelsOf(name), cellAt: cellsOf(data, picked, place) }]
      : [],
  );
  for (const [first, count] of found.length > 0 ? chunksOf(picked.length, found.length) : []) {
    if (first > 0) await nextTask();
    options.signal?.throwIfAborted();
    for (const { levels, cellAt } of found) {
      for (let row = first; row < first + count; row++) levels.code(cellAt(row), row);
    }
  }
  const coding = new Map(found.map(({ name, levels }) => [name, levels.settled()]));
  return withLevels(coded(data, picked, coding), coding);
}

/** What coding needs of a saved form. */
export interface CodedModel {
  readonly columns: readonly string[];
  readonly options: object;
  readonly distributions?: Readonly<
    Record<string, { readonly kind: string; readonly levels?: readonly Level[] }>
  >;
}

export const codingOf = ({ distributions = {} }: CodedModel, unlisted: Unlisted = 'unseen'): Coding =>
  new Map(
    Object.entries(distributions)
      .filter(([, { kind }]) => kind === 'categorical')
      .map(([name, { levels = [] }]) => [name, new Levels(name, levels, unlisted)]),
  );

/** A model's columns in other data. `kinds` may have reordered them, so rows without names are matched by index. */
export const pickForModel = (data: unknown, { columns, options }: CodedModel): Promise<Picked> =>
  matchFeatures(data, columns, 'columns' in options || 'kinds' in options);

/** A model's columns in other data, coded by the model's own levels. */
export const matchByKinds = async (
  data: unknown,
  model: CodedModel,
  coding = codingOf(model),
): Promise<Features> => coded(data, await pickForModel(data, model), coding, model.columns);
