  $ . "$TESTDATA/golden/graphs.sh"
  $ tfprep why dense/bias graph.pbtxt -c config.pbtxt
  fetch dense/Softmax (Softmax)
    reads dense/Relu (Relu)
    reads dense/BiasAdd (BiasAdd)
    reads dense/bias (Const)
  $ tfprep why labels graph.pbtxt -c config.pbtxt
  no fetch needs "labels"

The shortest path wins, over control edges too, and a fed tensor ends it.

  $ { node x Placeholder ''; node a Neg '' x; node b Neg '' a; node y Neg '' b ^a; } > g.pbtxt
  $ tfprep why x g.pbtxt --fetch y
  fetch y (Neg)
    runs after a (Neg)
    reads x (Placeholder)
  $ tfprep why b g.pbtxt --fetch y --feed b
  fetch y (Neg)
    reads b (Neg), which is fed
  $ tfprep why dense/Relu graph.pbtxt --fetch loss --feed dense/Softmax
  no fetch needs "dense/Relu"
  $ tfprep why yy g.pbtxt --fetch y
  g.pbtxt: error: no node is named "yy"
    hint: did you mean "y"?
  [1]
