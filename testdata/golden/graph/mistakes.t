  $ . "$TESTDATA/golden/graphs.sh"
  $ { node x Placeholder ''; node k Placeholder ''; node y Mul '' x k; node odd Odd '' x; } > g.pbtxt
  $ said() { "$@" 2>&1 >/dev/null | grep -o '\(error\|warning\): .*'; }

A refused Config does not hide the other problems.

  $ said tfprep lower g.pbtxt --feed 'x=[-1]' --fetch y --fetch odd --fetch z
  error: dimension 0 of feed "x:0" is -1, but compiling needs every size
  error: no node is named "z"
  error: a fetch needs placeholder "k", but it is not fed
  error: op "Odd" is unknown: 1 node, "odd"
  $ said tfprep feed g.pbtxt --feed 'x=[-1]' --fetch z
  error: dimension 0 of feed "x:0" is -1, but compiling needs every size
  error: no node is named "z"
  $ echo 'fetch { id { node_name: "y" } name: "a" } fetch { id { node_name: "x" } name: "a" }' > twice.pbtxt
  $ said tfprep validate twice.pbtxt --graph g.pbtxt
  error: the name "a" is already that of fetch "y:0"
  error: a fetch needs placeholder "x", but it is not fed
  error: a fetch needs placeholder "k", but it is not fed
  $ said tfprep lower g.pbtxt --feed 'x=[9223372036854775807,4]' --fetch x
  error: feed "x:0" is too large: [9223372036854775807,4] has 2^63 elements or more

`feed` warns of a fetch that contradicts the graph.

  $ said tfprep feed g.pbtxt --feed 'x=[2]' --fetch y=s32 --fetch 'x=[3]'
  warning: fetch "y:0" is given as DT_INT32, but in the graph it is DT_FLOAT
  warning: fetch "x:0" is given the shape [3], but in the graph it has [2]

Standard output takes one output.

  $ tfprep prune g.pbtxt --fetch y --config-out -
  tfprep: error: two outputs go to "-"
  [2]

After the feed stage, a fed tensor still goes by the user's name.

  $ tfprep prepare g.pbtxt --feed 'x=[]' --feed 'k=[]' --fetch y > fed.pb
  $ tfprep why x fed.pb
  fetch y (Mul)
    reads aot_feed_0/x (Placeholder), which is fed
  $ tfprep shard fed.pb --node x --from outputs -o /dev/null
  $ said tfprep lower fed.pb --feed 'k=[]'
  error: a fetch needs placeholder "x", but it is not fed

A stream whose feeds were cut off can still be looked at.

  $ tfprep prune g.pbtxt --exact --feed 'x=[]' --fetch y | tfprep why k
  fetch y (Mul)
    reads k (Placeholder)
