  $ . "$TESTDATA/golden/graphs.sh"

A fed Placeholder is kept, even one that no fetch needs.

  $ tfprep prune graph.pbtxt --feed x --feed labels --batch 1 --fetch dense/MatMul | outline

Any other fed tensor gets its placeholder; --exact leaves its consumers dangling.

  $ tfprep prune graph.pbtxt --feed 'dense/BiasAdd=[1,3]' --fetch dense/Relu | outline
  $ tfprep prune graph.pbtxt --feed 'dense/BiasAdd=[1,3]' --fetch dense/Relu --exact | outline

Control edges are followed. Cycles, unknown ops and missing inputs matter only where they are needed.

  $ { node a Custom '' b; node b Neg '' a; node y Neg '' ^a; node stray Neg '' bb; } > g.pbtxt
  $ tfprep prune g.pbtxt --fetch y | outline
  $ tfprep prune g.pbtxt --fetch stray

Fields that tfprep does not know survive, in a rewired node and in the graph.

  $ printf '\n\020\n\001x\022\013Placeholder\n\021\n\001y\022\003Neg\032\001x\242\006\003abc\252\006\003def' > new.pb
  $ tfprep prepare new.pb --feed 'x=f32[]' --fetch y | grep -ao 'abc\|def'
  $ tfprep convert new.pb -o new.pbtxt

Two nodes of one name:

  $ { node a Neg ''; node a Abs ''; } | tfprep prune --fetch a
