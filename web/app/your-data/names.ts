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
