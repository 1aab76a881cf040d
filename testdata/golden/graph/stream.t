  $ . "$TESTDATA/golden/graphs.sh"

The text form, and a pipeline that changes form on its way.

  $ tfprep feed graph.pbtxt -c config.pbtxt --to pbtxt > fed.txt; grep '^#' fed.txt
  # tfprep stream 1
  #| config { feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 4 } } } fetch { id { node_name: "dense/Softmax" } } }
  #| remapping { tensor: "x:0" placeholder: "aot_feed_0/x" type: DT_FLOAT shape { dim { size: -1 } dim { size: 4 } } }
  # end of tfprep stream
  $ tfprep prune fed.txt | tfprep convert --to pbtxt | tfprep shard -o piped.pbtxt
  $ tfprep prepare graph.pbtxt -c config.pbtxt -o direct.pbtxt; cmp piped.pbtxt direct.pbtxt

A file written with -o has no header.

  $ tfprep prune direct.pbtxt
  tfprep: error: prune needs a Config: pass -c FILE, or --feed and --fetch
    hint: see tfprep prune --help
  [2]

-c overrides the header, and --fetch replaces its fetches.

  $ tfprep prune fed.txt --fetch dense/MatMul | outline
  dense/kernel Const
  dense/MatMul MatMul aot_feed_0/x dense/kernel
  aot_feed_0/x Placeholder
  $ echo 'fetch { id { node_name: "labels" } }' | tfprep prune fed.txt -c - | outline
  labels Placeholder

No prefix of a stream is accepted, in either form.

  $ node x Placeholder '' | tfprep feed --feed 'x=[1]' --fetch x > small.pb
  $ for size in $(seq 0 $(($(wc -c < small.pb) - 1))); do
  >   head -c "$size" small.pb | tfprep shard -o out.pb 2>/dev/null; echo $?; done | sort -u
  1
  $ head -c -3 small.pb | tfprep shard
  <stdin>: byte 141: error: the stream is cut short: its graph has 87 bytes, and should have 90
    hint: the stage that wrote it may have failed, or its disk may be full
  [1]
  $ head -n -1 fed.txt | tfprep shard
  <stdin>: error: the stream is cut short: its last line is not "# end of tfprep stream"
    hint: the stage that wrote it may have failed, or its disk may be full
  [1]
  $ cat small.pb small.pb | tfprep shard
  <stdin>: byte 144: error: the stream runs past its end: its graph has 234 bytes, and should have 90
  [1]
  $ tfprep shard < /dev/null
  <stdin>: error: the input is empty
    hint: the command that was to write it may have failed
  [1]
  $ sed 's/^# tfprep stream 1/# tfprep stream 2/' fed.txt | tfprep shard
  <stdin>: error: the stream is in format 2, and this tfprep reads format 1
  [1]

convert tells a Config from a graph, in binary too.

  $ tfprep convert config.pbtxt --to pb | tfprep convert | head -4
  feed {
    id {
      node_name: "x"
    }
  $ tfprep convert config.pbtxt --kind graph
  config.pbtxt: error: expected a GraphDef, but this is a Config
    hint: `tfprep validate` takes it, and the graph commands after -c
  [1]
