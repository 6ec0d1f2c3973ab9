// Files that people mistake for tables, or whose format is not read, and what to do with each.

const PICTURE = 'Give the table itself, as CSV or Excel';
const EXPORT = 'Save it as CSV or Parquet';
const UNPACK = 'Unpack it first';

/** Each pattern is matched against the first bytes, one character for each. */
/* eslint-disable no-control-regex */
const SIGNATURES: readonly (readonly [start: RegExp, what: string, remedy: string])[] = [
  [/^\xff\xd8\xff/, 'a JPEG image', PICTURE],
  [/^\x89PNG/, 'a PNG image', PICTURE],
  [/^GIF8[79]a/, 'a GIF image', PICTURE],
  [/^(?:II\*\0|MM\0\*)/, 'a TIFF image', PICTURE],
  [/^(?:RIFF.{4}(?:WEBP|WAVE|AVI )|\0.{3}ftyp)/s, 'an image, a sound or a video', PICTURE],
  [/^\xd0\xcf\x11\xe0/, 'an old (.xls) or password-protected workbook', 'Save it as plain .xlsx or CSV'],
  [
    /^PK.{28}mimetypeapplication\/vnd\.oasis/s,
    'an OpenDocument file, such as .ods',
    'Save it as .xlsx or CSV',
  ],
  [/^%PDF-/, 'a PDF document', PICTURE],
  [/^\{\\rtf/, 'a rich text document', 'Save it as plain text'],
  [/^(?:ARROW1\0|FEA1\0|\xff{4})/, 'a Feather or Arrow table', EXPORT],
  [/^\x89HDF/, 'an HDF5 file', EXPORT],
  [/^MATLAB \d\.\d MAT-file/, 'a MATLAB file', EXPORT],
  [/^\x93NUMPY/, 'a NumPy array', EXPORT],
  [/^\x80[\x02-\x05]/, 'a Python pickle', EXPORT],
  [/^(?:RDX\d\n|X\n\0)/, 'an R data file', EXPORT],
  [/^SQLite format 3\0/, 'an SQLite database', EXPORT],
  [/^\$FL[23]@/, 'an SPSS file', EXPORT],
  [/^<stata_dta>/, 'a Stata file', EXPORT],
  [/^\0{12}\xc2\xea\x81\x60/, 'a SAS file', EXPORT],
  [/^\x1f\x8b/, 'compressed with gzip', `${UNPACK} or, if it is R's .rds or .RData, save it as CSV`],
  [/^(?:BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd)/, 'a compressed archive', UNPACK],
];
/* eslint-enable no-control-regex */

/** What a file is and what to do with it, if its first bytes show a format that is not read. */
export function foreignFormat(start: string): string | undefined {
  const found = SIGNATURES.find(([pattern]) => pattern.test(start));
  return found && `The file is ${found[1]}, which cannot be read. ${found[2]}.`;
}
