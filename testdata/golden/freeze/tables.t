  $ . "$TESTDATA/golden/freeze/helpers.sh"

Tables with keys that lie close together or far apart, from constants, from text files and from the
checkpoint; with rows for values, with no entries, and inside a loop. No table is left in the graph.

  $ agrees tables keys.npy
  $ tfprep freeze loading/tables --to pbtxt | grep -c 'op: ".*Table\|DT_RESOURCE'
  0
  [1]

A model that was loaded and saved again makes its table in a function.

  $ agrees saved_again keys.npy

A table of strings is in the way only if a fetch needs it. One that calls change stays a table.

  $ outputs 'loading/tables --signature named --fetch near' keys.npy
  2.5 -1 1.5 -1 0.5
  $ refusal loading/tables --signature named | grep -c error
  1
  $ refusal loading/tables --signature learn | head -2
  error: cannot lower node "None_lookup_table_find/LookupTableFindV2" (LookupTableFindV2): nothing has filled the table "MutableHashTable"
  hint: `tfprep freeze` makes constants of a table that its model fills as it loads, and then only reads

A text file must be one of the model's, and hold what the table takes.

  $ file=loading/tables/assets/pairs.txt
  $ printf '12,0.25\n-3\n' > "$file"; refusal loading/tables --fetch file | grep error
  error: this line has no value of type f32 for the table
  error: cannot compute what loading the model leaves in table "hash_table_1"
  $ printf '12,0.25\n12,1\n' > "$file"; refusal loading/tables --fetch file | grep error
  error: cannot lower node "LookupTableImportV2_2" (LookupTableImportV2): it gives the key 12 two values
  error: cannot compute what loading the model leaves in table "hash_table_1"
  $ : > "$file"; refusal loading/tables --fetch file | head -1
  error: the table needs 1 line, and the file has 0
  $ rm "$file"; refusal loading/tables --fetch file | grep error
  error: cannot read it: No such file or directory
  error: cannot compute what loading the model leaves in table "hash_table_1"

A plain graph is filled by the node that has the usual name, but it has no files of its own.

  $ types="$(attr Tkey 'type: DT_INT64') $(attr Tval 'type: DT_FLOAT')"
  $ constant() { echo "node { name: '$1' op: 'Const' $(attr dtype "type: $2") $(attr value "tensor { dtype: $2 $3 }") }"; }
  $ plain() {
  >   echo "node { name: 't' op: 'HashTableV2' $(attr key_dtype 'type: DT_INT64') $(attr value_dtype 'type: DT_FLOAT') }
  >     node { name: 'y' op: 'LookupTableFindV2' input: ['t', 'k', 'zero'] $(attr Tin 'type: DT_INT64') $(attr Tout 'type: DT_FLOAT') }
  >     node { name: 'init_all_tables' op: 'NoOp' input: '^fill' } node { name: 'fill' $1 }"
  >   constant k DT_INT64 'tensor_shape { dim { size: 1 } } int64_val: 5'; constant zero DT_FLOAT ''
  >   constant v DT_FLOAT 'tensor_shape { dim { size: 1 } } float_val: 6'; constant path DT_STRING 'string_val: "five.txt"'; }
  $ plain "op: 'InitializeTableV2' input: ['t', 'k', 'v'] $types" > plain.pbtxt
  $ tfprep freeze plain.pbtxt --fetch y | outputs -
  6
  $ echo 5 > five.txt; plain "op: 'InitializeTableFromTextFileV2' input: ['t', 'path']" > plain.pbtxt
  $ tfprep freeze plain.pbtxt --fetch y -o out.pb 2>&1 | grep -o -m1 'error: .*'
  error: node "fill" fills a table from a file that is not among the model's assets
