  $ . "$TESTDATA/golden/graphs.sh"

The text form, and a pipeline that changes form on its way.

  $ tfprep feed graph.pbtxt -c config.pbtxt --to pbtxt > fed.txt; grep '^#' fed.txt
  $ tfprep prune fed.txt | tfprep convert --to pbtxt | tfprep shard -o piped.pbtxt
  $ tfprep prepare graph.pbtxt -c config.pbtxt -o direct.pbtxt; cmp piped.pbtxt direct.pbtxt

A file written with -o has no header.

  $ tfprep prune direct.pbtxt

-c overrides the header, and --fetch replaces its fetches.

  $ tfprep prune fed.txt --fetch dense/MatMul | outline
  $ echo 'fetch { id { node_name: "labels" } }' | tfprep prune fed.txt -c - | outline

No prefix of a stream is accepted, in either form.

  $ node x Placeholder '' | tfprep feed --feed 'x=[1]' --fetch x > small.pb
  $ for size in $(seq 0 $(($(wc -c < small.pb) - 1))); do
  >   head -c "$size" small.pb | tfprep shard -o out.pb 2>/dev/null; echo $?; done | sort -u
  $ head -c -3 small.pb | tfprep shard
  $ head -n -1 fed.txt | tfprep shard
  $ cat small.pb small.pb | tfprep shard
  $ tfprep shard < /dev/null
  $ sed 's/^# tfprep stream 1/# tfprep stream 2/' fed.txt | tfprep shard

convert tells a Config from a graph, in binary too.

  $ tfprep convert config.pbtxt --to pb | tfprep convert | head -4
  $ tfprep convert config.pbtxt --kind graph
