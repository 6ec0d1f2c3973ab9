/**
 * The column that a model's name `wanted` stands for. With no exact match, it may differ in letter case,
 * unless it is another of the model's `names`.
 */
export function matchName<Column extends { readonly name: string }>(
  columns: readonly Column[],
  wanted: string,
  names: readonly string[],
): Column | undefined {
  return (
    columns.find(({ name }) => name === wanted) ??
    columns.find(({ name }) => name.toLowerCase() === wanted.toLowerCase() && !names.includes(name))
  );
}

/** For each of the table's columns that stands for one of a model's `names`, that name. */
export function modelNamesOf(
  columns: readonly { readonly name: string }[],
  names: readonly string[],
): Map<string, string> {
  return new Map(
    names.flatMap((wanted) => {
      const column = matchName(columns, wanted, names);
      return column ? [[column.name, wanted] as const] : [];
    }),
  );
}
