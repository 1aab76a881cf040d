  $ . "$TESTDATA/golden/graphs.sh"

The list, for people and as a KernelList.

  $ tfprep ops | grep -E '^(NoOp|Softmax|Transpose)\b'
  $ tfprep ops --to pbtxt | tr -s ' \n' ' ' | sed 's/kernel {/\n&/g' | grep '"Softmax"'

Whether a graph lowers, and if not, where to cut it.

  $ tfprep ops graph.pbtxt -c config.pbtxt
  $ { node x Placeholder ''; node a Neg '' x; node b MatrixLogarithm '' a; node y Neg '' b; } > g.pbtxt
  $ tfprep ops g.pbtxt --feed 'x=[2,2]' --fetch y
  $ tfprep ops g.pbtxt --feed 'b=[2,2]' --fetch y
