  $ . "$TESTDATA/golden/graphs.sh"

The list, for people and as a KernelList.

  $ tfprep ops | grep -E '^(NoOp|Softmax|Transpose)\b'
  NoOp
  Softmax                          T: floats
  Transpose                        T: any; Tperm: s32 s64
  $ tfprep ops --to pbtxt | tr -s ' \n' ' ' | sed 's/kernel {/\n&/g' | grep '"Softmax"'
  kernel { op: "Softmax" device_type: "XLA_CPU_JIT" constraint { name: "T" allowed_values { list { type: DT_FLOAT type: DT_DOUBLE type: DT_BFLOAT16 type: DT_HALF } } } } 

Whether a graph lowers, and if not, where to cut it.

  $ tfprep ops graph.pbtxt -c config.pbtxt
  the graph lowers: its fetches and feeds need 7 nodes
  $ { node x Placeholder ''; node a Neg '' x; node b MatrixLogarithm '' a; node y Neg '' b; } > g.pbtxt
  $ tfprep ops g.pbtxt --feed 'x=[2,2]' --fetch y
  g.pbtxt:3:14: error: op "MatrixLogarithm" cannot be lowered: 1 node, "b"
      3 | node { name: "b" op: "MatrixLogarithm" device: "" input: "a" attr { key: 
        |              ^
    hint: to lower what comes after these ops, feed "b:0"
    hint: to lower what comes before these ops, fetch "a:0"
  [1]
  $ tfprep ops g.pbtxt --feed 'b=[2,2]' --fetch y
  the graph lowers: its fetches and feeds need 2 nodes
