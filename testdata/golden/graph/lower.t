  $ . "$TESTDATA/golden/graphs.sh"

Each instruction names its node and op.

  $ tfprep lower graph.pbtxt --feed x --batch 2 --fetch dense/BiasAdd --to hlo
  HloModule model, entry_computation_layout={(f32[2,4]{1,0})->(f32[2,3]{1,0})}
  
  ENTRY %main.8 (x.1: f32[2,4]) -> (f32[2,3]) {
    %x.1 = f32[2,4]{1,0} parameter(0), metadata={op_type="Placeholder" op_name="x"}
    %constant.2 = f32[4,3]{1,0} constant({ { 0.5, -1, 0.25 }, { 1, 0.5, -0.5 }, { -0.25, 0, 1 }, { 0, 0.75, 0.5 } }), metadata={op_type="Const" op_name="dense/kernel"}
    %dot.3 = f32[2,3]{1,0} dot(%x.1, %constant.2), lhs_contracting_dims={1}, rhs_contracting_dims={0}, metadata={op_type="MatMul" op_name="dense/MatMul"}
    %constant.4 = f32[3]{0} constant({0.1, 0, -0.1}), metadata={op_type="Const" op_name="dense/bias"}
    %broadcast.5 = f32[2,3]{1,0} broadcast(%constant.4), dimensions={1}, metadata={op_type="BiasAdd" op_name="dense/BiasAdd"}
    %add.6 = f32[2,3]{1,0} add(%dot.3, %broadcast.5), metadata={op_type="BiasAdd" op_name="dense/BiasAdd"}
    ROOT %tuple.7 = (f32[2,3]{1,0}) tuple(%add.6), metadata={op_type="_Retval" op_name="results"}
  }
  

The pipeline and one process write the same bytes, in either form.

  $ for file in model.hlo model.pb; do
  >   tfprep feed graph.pbtxt -c config.pbtxt | tfprep prune | tfprep shard | tfprep lower |
  >     tfprep hlo verify -o piped.$file
  >   tfprep lower graph.pbtxt -c config.pbtxt -o $file; cmp piped.$file $file; done

One run lists a misspelt fetch, a contradicted feed, an unfed placeholder and each blocking op.

  $ { cat graph.pbtxt; node a Custom '' x; node b Custom '' a; node c MatrixLogarithm '' x
  >   node y Add '' b c; } > g.pbtxt
  $ tfprep lower g.pbtxt --feed 'x=[2,5]' --fetch loss --fetch y --fetch dense/Rlu -o out.hlo
  tfprep: error: no node is named "dense/Rlu"
    hint: did you mean "dense/Relu"?
  tfprep: error: feed "x:0" is given the shape [2,5], but in the graph it has [?,4]
  g.pbtxt:58:9: error: a fetch needs placeholder "labels", but it is not fed
     58 |   name: "labels"
        |         ^
    hint: pass --feed 'labels=[?,3]', with the sizes filled in
  g.pbtxt:70:14: error: op "Custom" is unknown: 2 nodes, such as "a"
     70 | node { name: "a" op: "Custom" device: "" input: "x" attr { key: "T" value
        |              ^
  g.pbtxt:72:14: error: op "MatrixLogarithm" cannot be lowered: 1 node, "c"
     72 | node { name: "c" op: "MatrixLogarithm" device: "" input: "x" attr { key: 
        |              ^
    hint: to lower what comes after these ops, feed "b:0", "c:0"
  [1]
  $ ls out.hlo
  ls: cannot access 'out.hlo': No such file or directory
  [2]

A contradiction is still refused after its node has been pruned.

  $ tfprep prepare graph.pbtxt --feed 'x=[2,5]' --fetch dense/Relu 2>/dev/null | tfprep lower
  <stdin>: byte 19 (config.feed[0].shape): error: feed "x:0" is given the shape [2,5], but in the graph it has [?,4]
  [1]

A cycle is shown. An unknown op that no fetch needs is no error.

  $ { node a Neg '' c; node b Neg '' a; node c Neg '' b; } | tfprep lower --fetch b
  <stdin>:2:14: error: node "b" depends on itself
      2 | node { name: "b" op: "Neg" device: "" input: "a" attr { key: "T" value { 
        |              ^
    hint: the cycle is "b" -> "c" -> "a" -> "b"
  [1]
  $ tfprep validate config.pbtxt --graph g.pbtxt

Fetches are checked too.

  $ tfprep lower graph.pbtxt --feed x --batch 2 --fetch dense/Relu:1 --fetch 'dense/Relu=s32[2,4]'
  tfprep: error: fetch "dense/Relu:1" does not exist: its node has 1 output
  tfprep: error: fetch "dense/Relu:0" is given as DT_INT32, but it is f32[2,3]
  tfprep: error: fetch "dense/Relu:0" is given the shape [2,4], but it is f32[2,3]
  [1]
