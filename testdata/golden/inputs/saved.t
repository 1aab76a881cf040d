  $ . "$TESTDATA/golden/inputs/helpers.sh"

Each line names the files that give the same result as before the change. One that alters what
the files mean leaves none.

  $ texts "sed 's/size: 2/size: 3/; s/0.25/0.5/; s/DT_HALF/DT_BOOL/; s/Softmax/Other/'" 2> /dev/null | wc -w
  0

Encodings and line ends.

  $ texts "before '\xef\xbb\xbf'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts 'crlf | utf16 LE'
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts 'utf16 BE'
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts crlf
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts "tr '\n' '\r'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts 'head -c -1'
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts "after '\0'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts "crlf | after '\x1a\r\n'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ printf 'fetch { id { node_name: "é€😀" } }' | utf16 LE | tfprep convert | grep name
      node_name: "\303\251\342\202\254\360\237\230\200"

Text that was pasted from a page, a chat or a log.

  $ texts "sed 's/^ /\xc2\xa0/; s/ {/\xc2\xa0{/; /^#/s/ /\xc2\xa0/g'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts fence
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ texts logged
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ same "before 'goo.gle/debugonly   \n'" {config,graph,ops,model}.pbtxt
  config.pbtxt graph.pbtxt ops.pbtxt model.pbtxt
  $ same "tr '\n' ' ' | before 'goo.gle/debugstr  ' | logged" {config,ops,model}.pbtxt
  config.pbtxt ops.pbtxt model.pbtxt
  $ texts "sed '/^#/!s,$, // a note,'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ same "sed 's,$, # a (note),'" model.hlo
  model.hlo
  $ protos "sed 's/DT_[A-Z0-9]*/\L&/; s/: F32/: f32/'"
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt
  $ echo 'c = pred[] compare(f32[] a, f32[] b), direction=lt, type=TotalOrder' | tfprep hlo verify -o - --to hlo | grep -o 'direction.*'
  direction=LT, type=TOTALORDER
  $ texts 'logged | fence | crlf | utf16 LE | gzip'
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo

In a string these are kept, and in a layout # is not a comment.

  $ printf 'fetch { id { node_name: "a//b\xc2\xa0" } }' | tfprep convert | grep name
      node_name: "a//b\302\240"
  $ tfprep hlo parse shape 'f32[4]{0:D(C)#(u32)} # indexed'
  f32[4]{0:D(C)#(u32)}

A binary message may end in a NUL, even if the rest of it is printable.

  $ printf '\n\x22\n\x20%032d\x1a\0' 7 | tfprep convert --kind config --to pb | tail -c 3 | od -An -c
     7 032  \0

Errors keep the file's own lines and columns.

  $ echo 'fetch { id { node_nam: "y" } }' | before '# é\n' | logged | fence | crlf | utf16 LE | gzip | tfprep validate
  <stdin>: warning: TensorFlow would refuse this file: it is compressed with gzip
  <stdin>: warning: TensorFlow would refuse this file: it is in UTF-16
  <stdin>: warning: TensorFlow would refuse this file: it is inside a Markdown fence
  <stdin>: warning: TensorFlow would refuse this file: its lines have a logger's prefixes
  <stdin>:3:57: error: TensorId has no field "node_nam"
      3 |                                            fetch { id { node_nam: "y" } }
        |                                                         ^
    hint: did you mean "node_name"?
  [1]

gzip, in one member or several, for every kind of file.

  $ texts gzip
  config.pbtxt graph.pbtxt stream.pbtxt ops.pbtxt model.pbtxt model.hlo
  $ same gzip graph.pb config.pb model.pb
  graph.pb config.pb model.pb
  $ same '{ dd bs=1 count=20 status=none | gzip; cat | gzip; }' graph.pb config.pb
  graph.pb config.pb
  $ tfprep lower session --batch 1 -o session.pb
  $ for file in ones.npy session/saved_model.pb session/variables/*; do gzip "$file"; mv "$file.gz" "$file"; done
  $ tfprep lower session --batch 1 | cmp - session.pb
  $ tfprep hlo run session.pb ones.npy -o out; values f4 out.0.npy
  61 62 63 64
  $ truncate -s -9 session/variables/*.data-*
  $ tfprep lower session --batch 1 2>&1 | sed 's/byte [0-9]*/byte N/'
  session/variables/variables.data-00000-of-00002: byte N: error: this gzip file is cut short
  session/variables/variables.data-00001-of-00002: byte N: error: this gzip file is cut short

The wrong suffix, and pipes.

  $ cp graph.pb binary.pbtxt; cp config.pbtxt text.pb
  $ tfprep lower binary.pbtxt -c text.pb | cmp - model.pb
  $ cat graph.pbtxt | tfprep lower /dev/stdin -c <(gzip < config.pb) | cmp - model.pb

A MetaGraphDef is the graph that it holds.

  $ cp checkpoint/model.meta renamed
  $ tfprep convert renamed -o inner.pb
  $ tfprep prune inner.pb --feed 'x=[1,2]' --fetch y > expected
  $ gzip < renamed | tfprep prune --feed 'x=[1,2]' --fetch y | cmp - expected

In text, it and a SavedModel may be saved as any other text is.

  $ { echo 'graph_def {'; cat graph.pbtxt; echo '}'; } > graph.meta
  $ { echo 'meta_graphs {'; cat graph.meta; echo '}'; } > graph.saved
  $ same "sed 's/DT_FLOAT/dt_float \/\/ a note\n/; s/^ /\xc2\xa0/' | before 'goo.gle/debugonly\n'" graph.{meta,saved}
  graph.meta graph.saved
  $ same "logged | fence | crlf | after '\x1a' | utf16 LE | gzip" graph.{meta,saved}
  graph.meta graph.saved

A SavedModel's file, under any name, finds the variables beside it. On a pipe it must be told.

  $ tfprep lower module --batch 1 > expected
  $ mv module/saved_model.pb module/export.bin
  $ tfprep lower module/export.bin --batch 1 | cmp - expected
  $ tfprep lower --batch 1 --checkpoint module/variables/variables < module/export.bin | cmp - expected
  $ (cd module; tfprep lower --batch 1 < export.bin 2>&1 | head -2)
  <stdin>: byte 2819 (meta_graphs[0].graph_def.node[2].name): error: variable "table" needs a value, and there is no checkpoint
    hint: pass --checkpoint PREFIX
