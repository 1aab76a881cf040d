  $ . "$TESTDATA/golden/graphs.sh"
  $ { node x Placeholder ''; node a Neg 3 x; node b Neg 2 x; node c Neg 0 ^x
  >   node sum Add '' a b; node y Add /cpu:0 sum a; node far Neg '' y; } > g.pbtxt

A feed takes the lowest core of its consumers, and a fetch that of its producers.

  $ tfprep shard g.pbtxt --feed 'x=[2]' --fetch y --fetch a --explain | outline
  "x" takes core 2 after "b"
  "y" takes core 3 after "a"
  x Placeholder core 2
  a Neg x core 3
  b Neg x core 2
  c Neg ^x core 0
  sum Add a b
  y Add sum a core 3
  far Neg y

--node takes one node, whatever it had.

  $ tfprep shard g.pbtxt --node a --from outputs --explain -o out.pb
  $ { node a Neg 1; node b Neg 0 a; } | tfprep shard --node b --from inputs | outline
  a Neg core 1
  b Neg a core 1

--all spreads in rounds, so y follows a, which was there a round before sum.

  $ tfprep shard g.pbtxt --all --explain -o out.pb
  "x" takes core 2 after "b"
  "sum" takes core 2 after "b"
  "y" takes core 3 after "a"
  "far" takes core 3 after "y"

A maximal _XlaSharding counts before the device, and is copied with it. A replicated one is left alone.

  $ sharding() { echo "attr { key: '_XlaSharding' value { s: '$1' } }"; }
  $ { ATTRS=$(sharding '\010\001\032\001\001\042\001\001') node a Neg 7; node b Neg 4
  >   node y Add '' b a; ATTRS=$(sharding '') node whole Neg '' b; } > attrs.pbtxt
  $ tfprep shard attrs.pbtxt --fetch y --fetch whole --explain --to pbtxt | grep -c 'CORE:7\|010.001'
  "y" takes core 1 after "a"
  4

A repeated stage does not take what it gave a fetch for that node's own.

  $ { node x Placeholder ''; node w Neg 1; node y Add '' x w; } > twice.pbtxt
  $ tfprep prepare twice.pbtxt --feed 'x=[2]' --fetch y | tfprep shard | outline
  w Neg core 1
  y Add aot_feed_0/x w core 1
  aot_feed_0/x Placeholder

  $ node a Neg /device:TPU_REPLICATED_CORE:x | tfprep shard --all
  <stdin>:1:14: error: cannot read "/device:TPU_REPLICATED_CORE:x", the device of node "a"
      1 | node { name: "a" op: "Neg" device: "/device:TPU_REPLICATED_CORE:x" attr {
        |              ^
    hint: a core is written as /device:TPU_REPLICATED_CORE:0
  [1]
  $ tfprep shard g.pbtxt --node summ --from inputs
  g.pbtxt: error: no node is named "summ"
    hint: did you mean "sum"?
  [1]
  $ tfprep shard g.pbtxt --node sum
  tfprep: error: --node and --from go together
    hint: see tfprep shard --help
  [2]

--all works on each function's body too.

  $ { node x Placeholder ''; echo 'library { function { signature { name: "f" input_arg { name: "p" type: DT_FLOAT } }'
  >   { node a Neg '' p; node b Neg 5 a:y:0; node c Neg '' b:y:0; node apart Neg '' p; } | sed 's/^node/node_def/'
  >   echo '} }'; } > functions.pbtxt
  $ tfprep shard functions.pbtxt --all --explain --to pbtxt | grep -c CORE:5
  in function "f":
  "a" takes core 5 after "b"
  "c" takes core 5 after "b"
  "p" takes core 5 after "a"
  "apart" takes core 5 after "p"
  4

A tensor that is fed after this stage is placed where its own node was.

  $ { node x Placeholder ''; node plain Neg '' x
  >   echo 'node { name: "pair" op: "IdentityN" device: "/device:TPU_REPLICATED_CORE:2" input: ["x", "x"]
  >     attr { key: "T" value { list { type: [DT_FLOAT, DT_FLOAT] } } } }'
  >   node sum AddN '' pair pair:1 plain; } > pair.pbtxt
  $ tfprep shard pair.pbtxt --feed 'pair:0=[]' --feed 'pair:1=[]' --feed 'plain=[]' --fetch sum |
  >   tfprep feed | outline | grep ^aot
  aot_feed_0/pair Placeholder core 2
  aot_feed_1/pair Placeholder core 2
  aot_feed_0/plain Placeholder
