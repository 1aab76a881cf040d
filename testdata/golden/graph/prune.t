  $ . "$TESTDATA/golden/graphs.sh"

A fed Placeholder is kept, even one that no fetch needs.

  $ tfprep prune graph.pbtxt --feed x --feed labels --batch 1 --fetch dense/MatMul | outline
  x Placeholder
  dense/kernel Const
  dense/MatMul MatMul x dense/kernel
  labels Placeholder

Any other fed tensor gets its placeholder; --exact leaves its consumers dangling.

  $ tfprep prune graph.pbtxt --feed 'dense/BiasAdd=[1,3]' --fetch dense/Relu | outline
  dense/Relu Relu aot_feed_0/dense/BiasAdd
  aot_feed_0/dense/BiasAdd Placeholder
  $ tfprep prune graph.pbtxt --feed 'dense/BiasAdd=[1,3]' --fetch dense/Relu --exact | outline
  dense/Relu Relu dense/BiasAdd

Control edges are followed. Cycles, unknown ops and missing inputs matter only where they are needed.

  $ { node a Custom '' b; node b Neg '' a; node y Neg '' ^a; node stray Neg '' bb; } > g.pbtxt
  $ tfprep prune g.pbtxt --fetch y | outline
  a Custom b
  b Neg a
  y Neg ^a
  $ tfprep prune g.pbtxt --fetch stray
  g.pbtxt:4:50: error: node "stray" takes an input from "bb", but no node has that name
      4 | node { name: "stray" op: "Neg" device: "" input: "bb" attr { key: "T" value { type: DT_FLOAT } }  }
        |                                                  ^
    hint: did you mean "b"?
  [1]

Fields that tfprep does not know survive, in a rewired node and in the graph.

  $ printf '\n\020\n\001x\022\013Placeholder\n\021\n\001y\022\003Neg\032\001x\242\006\003abc\252\006\003def' > new.pb
  $ tfprep prepare new.pb --feed 'x=f32[]' --fetch y | grep -ao 'abc\|def'
  abc
  def
  $ tfprep convert new.pb -o new.pbtxt
  tfprep: warning: text cannot hold unknown fields: 2 are dropped
    hint: the binary form (--to pb) keeps them

Two nodes of one name:

  $ { node a Neg ''; node a Abs ''; } | tfprep prune --fetch a
  <stdin>:2:14: error: two nodes are named "a"
      2 | node { name: "a" op: "Abs" device: "" attr { key: "T" value { type: DT_FL
        |              ^
    hint: they are node[0] and node[1]; rename or remove one
  [1]

A colocation with a node that is gone goes too, and the others stay. --exact leaves them all.

  $ beside() { printf 'attr { key: "_class" value { list { s: [%s] } } }' "$1"; }
  $ { node x Placeholder ''; node unused Abs '' x; ATTRS=$(beside '"loc:@x"') node a Neg '' x
  >   ATTRS=$(beside '"loc:@unused", "loc:@a"') node b Neg '' a; } > beside.pbtxt
  $ groups() { tfprep "$@" beside.pbtxt --feed 'x=[2]' --fetch b --to pbtxt | grep -oE '_class|loc:@\w+' | xargs; }
  $ groups prune
  _class loc:@x _class loc:@a
  $ groups prepare
  _class loc:@a
  $ groups prune --exact
  _class loc:@x _class loc:@unused loc:@a
