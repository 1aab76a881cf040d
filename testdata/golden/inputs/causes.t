  $ . "$TESTDATA/golden/inputs/helpers.sh"
  $ as_graph() { printf '%b' "$1" > file; tfprep inspect file; }

An empty file, in the place of each kind of file.

  $ : > empty; as_each empty
  empty: error: the Config has no fetch, so there is nothing to compute
  empty: error: the input is empty
  empty: error: this OpList has no ops
  empty: error: expected a module, but the input is empty
  empty: error: the file is empty
  copy/saved_model.pb: error: this SavedModel holds no graph
  copy/variables/variables.index: byte 0: error: this is not a checkpoint index, or it is cut short: its end mark is missing
  copy/variables/variables.data-00000-of-00001: byte 0: error: this checkpoint shard is cut short: tensor "table/.ATTRIBUTES/VARIABLE_VALUE" runs past its end

A Git LFS pointer.

  $ printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 5\n' 0 > pointer
  $ read_as graph.pb pointer
  pointer: error: expected a GraphDef, but this is a Git LFS pointer, not the file itself
    hint: run `git lfs pull`
  [1]
  $ as_each pointer
  pointer: error: expected a Config, but this is a Git LFS pointer, not the file itself
  pointer: error: expected a GraphDef, but this is a Git LFS pointer, not the file itself
  pointer: error: expected an OpList, but this is a Git LFS pointer, not the file itself
  pointer: error: expected an HLO module, but this is a Git LFS pointer, not the file itself
  pointer: error: expected a NumPy array, but this is a Git LFS pointer, not the file itself
  copy/saved_model.pb: error: expected a SavedModel, but this is a Git LFS pointer, not the file itself
  copy/variables/variables.index: error: expected part of a checkpoint, but this is a Git LFS pointer, not the file itself
  copy/variables/variables.data-00000-of-00001: error: expected part of a checkpoint, but this is a Git LFS pointer, not the file itself

Other formats.

  $ as_graph '\n\n<!DOCTYPE html>\n<html lang="en">'
  file: error: expected a GraphDef, but this is an HTML page
    hint: the download gave a web page: use the link to the raw file
  [1]
  $ as_graph '\x89HDF\r\n\x1a\n\0\0'
  file: error: expected a GraphDef, but this is an HDF5 file, such as a Keras .h5 model
    hint: export a Keras model as a SavedModel, with model.export(DIR), and give DIR
  [1]
  $ as_graph 'PK\3\4\x14\0\0\0metadata.json'
  file: error: expected a GraphDef, but this is a zip archive, such as a .keras model or an .npz
    hint: export a Keras model as a SavedModel, with model.export(DIR), and give DIR; unpack any other archive
  [1]
  $ as_graph '{"class_name": "Sequential"}'
  file: error: expected a GraphDef, but this is JSON
    hint: protos are read in binary or text form; export a Keras model as a SavedModel, with model.export(DIR), and give DIR
  [1]
  $ as_graph '\x1c\0\0\0TFL3\x14\0'
  file: error: expected a GraphDef, but this is a TensorFlow Lite model
    hint: give the SavedModel or graph that it was converted from
  [1]
  $ as_graph '\x08\x07\x12\x07pytorch\x3a\x03\x12\x01g'
  file: error: expected a GraphDef, but this is an ONNX model
    hint: give the SavedModel or graph that it was converted from
  [1]
  $ as_graph '\xfd7zXZ\0\0'
  file: error: expected a GraphDef, but this is compressed with xz
    hint: unpack it first: only gzip is read directly
  [1]
  $ tar cf - module | gzip | tfprep inspect
  <stdin>: error: expected a GraphDef, but this is a tar archive
    hint: unpack it, and give the file or the SavedModel's folder inside
  [1]
  $ iconv -t UTF-16LE config.pbtxt | tfprep validate
  <stdin>: error: expected a Config, but this is text in UTF-32, or in UTF-16 with no byte-order mark
    hint: save it as UTF-8
  [1]
  $ echo 'module @jit_f attributes {mhlo.num_replicas = 1 : i32} {' | tfprep hlo verify
  <stdin>: error: expected an HLO module, but this is MLIR, such as StableHLO
    hint: the `tfprep hlo` commands read its portable artifacts: serialise text with jaxlib.mlir.dialects.stablehlo.serialize_portable_artifact_str(text, "1.13.0")
  [1]
  $ printf 'ML\xefR\x01StableHLO_v1.0.0\0' | tfprep hlo verify 2>&1 | head -1
  <stdin>: byte 22: error: the bytecode is cut short: a section is missing
  $ echo '<html>' > page; as_each page | grep -c 'but this is an HTML page'
  8

A name in a valid graph may spell a signature.

  $ echo 'node { name: "TFL3" op: "NoOp" }' | tfprep convert -o tfl.pb; tfprep convert tfl.pb --to pbtxt | grep name
    name: "TFL3"

One of our kinds for another, in both forms, even where the bytes would pass.

  $ for file in graph.pb{,txt} model.{pb,pbtxt,hlo} ops.pbtxt module/saved_model.pb checkpoint/model.{meta,index} ones.npy; do
  >   tfprep validate $file
  > done
  graph.pb: error: expected a Config, but this is a GraphDef
    hint: `tfprep lower` and the other graph commands take it as GRAPH
  graph.pbtxt: error: expected a Config, but this is a GraphDef
    hint: `tfprep lower` and the other graph commands take it as GRAPH
  model.pb: error: expected a Config, but this is an HLO module
    hint: `tfprep hlo verify` and the other hlo commands take it
  model.pbtxt: error: expected a Config, but this is an HLO module
    hint: `tfprep hlo verify` and the other hlo commands take it
  model.hlo: error: expected a Config, but this is an HLO module
    hint: `tfprep hlo verify` and the other hlo commands take it
  ops.pbtxt: error: expected a Config, but this is an OpList
    hint: the graph commands take it after --op-defs
  module/saved_model.pb: error: expected a Config, but this is a SavedModel
    hint: `tfprep lower` and `tfprep freeze` take its folder
  checkpoint/model.meta: error: expected a Config, but this is a MetaGraphDef
    hint: `tfprep lower` and `tfprep freeze` take it as GRAPH
  checkpoint/model.index: error: expected a Config, but this is part of a checkpoint
    hint: `tfprep freeze GRAPH` takes the files' prefix after --checkpoint
  ones.npy: error: expected a Config, but this is a NumPy array
    hint: `tfprep hlo run` takes it after the module
  [1]
  $ tfprep inspect config.pb
  config.pb: error: expected a GraphDef, but this is a Config
    hint: `tfprep validate` takes it, and the graph commands after -c
  [1]
  $ tfprep inspect model.pb
  model.pb: error: expected a GraphDef, but this is an HLO module
    hint: `tfprep hlo verify` and the other hlo commands take it
  [1]
  $ for file in graph.pb{,txt} config.pb{,txt}; do tfprep hlo verify $file 2>&1 | head -1; done
  graph.pb: error: expected an HLO module, but this is a GraphDef
  graph.pbtxt: error: expected an HLO module, but this is a GraphDef
  config.pb: error: expected an HLO module, but this is a Config
  config.pbtxt: error: expected an HLO module, but this is a Config
  $ read_as ops.pb graph.pb 2>&1 | head -1
  graph.pb: error: expected an OpList, but this is a GraphDef

Slips in text.

  $ echo 'fetch { id { node_name: “y” } }' | tfprep validate
  <stdin>:1:25: error: expected a string in quotes for "node_name", found "\xe2\x80\x9c" (esc)
      1 | fetch { id { node_name: \xe2\x80\x9cy\xe2\x80\x9d } } (esc)
        |                         ^
    hint: this line has curly quotes: type straight ones (") instead
  [1]
  $ echo 'fetch { id { node_name: "y” } }' | tfprep validate
  <stdin>:1:25: error: this string is not closed on its line
      1 | fetch { id { node_name: "y\xe2\x80\x9d } } (esc)
        |                         ^
    hint: this line has curly quotes: type straight ones (") instead
  [1]
  $ echo 'ENTRY e { x = f32[] custom-call(), custom_call_target=“f” }' | tfprep hlo verify
  <stdin>:1:55: error: expected a string, found "\xe2\x80\x9c" (esc)
      1 | ENTRY e { x = f32[] custom-call(), custom_call_target=\xe2\x80\x9cf\xe2\x80\x9d } (esc)
        |                                                       ^
    hint: this line has curly quotes: type straight ones (") instead
  [1]
  $ printf '\e[32mfetch\e[0m { }' | tfprep validate 2>&1 | grep -v '|'
  <stdin>:1:1: error: expected a field of Config, found "\033"
    hint: this line has a terminal's colour codes: save it without colour
  $ printf 'fetch { id { node_name: "a\0b" } }' | tfprep validate 2>&1 | head -1
  <stdin>:1:27: error: a NUL in a string must be written as \0
  $ fence < config.pbtxt | before '# Try this:\n' | tfprep validate
  <stdin>:2:1: error: expected a field of Config, found "`"
      2 | ```proto
        | ^
    hint: a Markdown fence must be on the first line and on the last
  [1]
  $ { yes '# early' | head -n 600; logged < config.pbtxt; } | tfprep validate 2>&1 | tail -1
    hint: a logger's prefixes are skipped only if an early line has one
  $ before '# a note\r' < config.pbtxt | tfprep convert -o /dev/null 2>&1 | grep -v '|'
  <stdin>:1:9: warning: this comment goes on past a lone CR, since other lines end in LF
    hint: save the file with one kind of line end
  $ before '# a note\r\r\n' < config.pbtxt | tfprep convert | tfprep convert --to pb | cmp - config.pb
  $ echo 'fetch { id { nodename: "y" } type: DT_FLAOT }' | tfprep validate
  <stdin>:1:14: error: TensorId has no field "nodename"
      1 | fetch { id { nodename: "y" } type: DT_FLAOT }
        |              ^
    hint: did you mean "node_name"?
  <stdin>:1:36: error: no DataType is named "DT_FLAOT"
      1 | fetch { id { nodename: "y" } type: DT_FLAOT }
        |                                    ^
    hint: did you mean "DT_FLOAT"?
  [1]
  $ echo 'node { name: "a" op: "NoOp" } node { name: "a" op: "NoOp" }' | tfprep inspect
  <stdin>:1:44: error: two nodes are named "a"
      1 | node { name: "a" op: "NoOp" } node { name: "a" op: "NoOp" }
        |                                            ^
    hint: they are node[0] and node[1]; rename or remove one
  [1]

A field from a newer TensorFlow.

  $ sed 's/^  op: "Placeholder"/& lineage { step: [1, 2] by: "me" } fresh: YES/' graph.pbtxt > newer.pbtxt
  $ tfprep lower newer.pbtxt -c config.pb 2>&1 | head -5
  newer.pbtxt:5:21: error: NodeDef has no field "lineage"
      5 |   op: "Placeholder" lineage { step: [1, 2] by: "me" } fresh: YES
        |                     ^
    hint: it has name, op, input, device, attr, experimental_debug_info, experimental_type
    hint: if a newer TensorFlow wrote it, --ignore-unknown-fields skips it
  $ tfprep lower newer.pbtxt -c config.pb --ignore-unknown-fields | cmp - model.pb
  newer.pbtxt:5:21: warning: skipped 4 unknown fields, starting with "lineage"
      5 |   op: "Placeholder" lineage { step: [1, 2] by: "me" } fresh: YES
        |                     ^
  $ tfprep validate graph.pbtxt --ignore-unknown-fields
  graph.pbtxt: error: expected a Config, but this is a GraphDef
    hint: `tfprep lower` and the other graph commands take it as GRAPH
  [1]

Binary files that were handled as text, or cut short.

  $ crlf < graph.pb | tfprep inspect
  <stdin>: byte 0: error: this binary file was damaged by newline conversion: every LF has become CR LF
    hint: copy it again as binary; for Git, mark it so in .gitattributes
  [1]
  $ crlf < config.pb | tfprep validate 2>&1 | head -1
  <stdin>: byte 0: error: this binary file was damaged by newline conversion: every LF has become CR LF
  $ crlf < model.pb | tfprep hlo verify 2>&1 | head -1
  <stdin>: byte 0: error: this binary file was damaged by newline conversion: every LF has become CR LF
  $ crlf < ones.npy | tfprep hlo run model.pb - -o out 2>&1 | head -1
  <stdin>: byte 127: error: this binary file was damaged by newline conversion: every LF has become CR LF
  $ tr '\n' '\r' < graph.pb | tfprep inspect 2>&1 | head -1
  <stdin>: byte 0: error: this binary file was damaged by newline conversion: every LF has become CR
  $ LC_ALL=C sed 's/\r$//' module/saved_model.pb | tfprep inspect
  <stdin>: byte 2 (meta_graphs[0]): error: not a valid SavedModel: a field is 27871 bytes long, but its message ends after 27846
    hint: the input may be cut off, or of another kind
    hint: it has no CR LF at all, so newline conversion may have damaged it
  [1]
  $ iconv -f LATIN1 -t UTF-8 graph.pb | utf16 LE | tfprep inspect
  <stdin>: error: this binary file was damaged by being saved as UTF-16 text
    hint: Windows PowerShell's > does that: write it again with -o FILE
  [1]
  $ head -c 100 graph.pb | tfprep inspect
  <stdin>: byte 61 (node[1]): error: not a valid GraphDef: a field is 109 bytes long, but its message ends after 37
    hint: the input may be cut off, or of another kind
  [1]
  $ utf16 LE < config.pbtxt | head -c 21 | tfprep validate
  <stdin>: byte 20: error: this UTF-16 text is damaged: half of a character is missing
  [1]
  $ iconv -f LATIN1 -t UTF-8 ones.npy | utf16 LE | tfprep hlo run model.pb - -o out
  <stdin>: error: expected a NumPy array, but this is saved as UTF-16 text
    hint: Windows PowerShell's > does that to a binary file
  [1]
  $ for byte in '\0' '\n' '\x1a'; do after $byte < graph.pb | tfprep inspect 2>&1 | tail -1; done
    hint: its last byte is a NUL, which a tool for text may have added
    hint: its last byte is a newline, which a tool for text may have added
    hint: its last byte is a Ctrl-Z, which a tool for text may have added

A checkpoint has a line feed only where a number happens to hold one.

  $ for file in index data-00000-of-00001; do
  >   rm -rf copy; cp -r module copy; spoilt=copy/variables/variables.$file
  >   tr -d '\n' < module/variables/variables.$file | { head -c 9; printf '\r\n'; cat; } > $spoilt
  >   tfprep lower copy --batch 1
  > done
  copy/variables/variables.index: byte 9: error: this binary file was damaged by newline conversion: every LF has become CR LF
    hint: copy it again as binary; for Git, mark it so in .gitattributes
  copy/variables/variables.data-00000-of-00001: byte 8: error: this checkpoint shard is damaged: tensor "table/.ATTRIBUTES/VARIABLE_VALUE" fails its checksum
    hint: it may have been damaged by newline conversion: every LF has become CR LF
  [1]

Text that ends in many NULs has probably lost its end.

  $ { head -1 config.pbtxt; head -c 40 /dev/zero; } | tfprep validate
  <stdin>: byte 73: error: the last 40 bytes are all NUL
    hint: a crash or an unfinished download leaves these in place of data
  [1]
  $ { cat graph.pbtxt; yes '' | head -n 5000; head -c 8 /dev/zero; } | tfprep inspect 2>&1 | head -1
  <stdin>: byte 6663: error: the last 8 bytes are all NUL

gzip that is cut, damaged, or too large.

  $ gzip < graph.pb | head -c 50 | tfprep inspect
  <stdin>: byte 50: error: this gzip file is cut short
  [1]
  $ { gzip < config.pb | head -c -8; printf 12345678; } | tfprep validate 2>&1 | sed 's/byte [0-9]*/byte N/'
  <stdin>: byte N: error: this gzip file is damaged: incorrect data check
  $ { gzip < config.pb; echo more; } | tfprep validate 2>&1 | sed 's/byte [0-9]*/byte N/'
  <stdin>: byte N: error: other data follows the gzip data
  $ gzip < graph.pb | gzip | tfprep inspect
  <stdin>: error: this gzip file holds another gzip file
    hint: unpack it first
  [1]
  $ head -c 8M /dev/zero | gzip > zeros.gz
  $ for _ in {0..32}; do cat zeros.gz; done | tfprep inspect
  <stdin>: error: this gzip file expands past the limit of 256 MiB
    hint: if it is meant to be so large, unpack it first
  [1]

A folder, and a file that cannot be read.

  $ tfprep validate checkpoint
  checkpoint: error: cannot read it: Is a directory
  [3]
  $ tfprep inspect checkpoint
  checkpoint: error: cannot read it as a file: Is a directory
    hint: a SavedModel's folder would hold saved_model.pb or saved_model.pbtxt
  [3]
  $ tfprep hlo verify graph.pb/inner
  graph.pb/inner: error: cannot read it: Not a directory
  [3]
