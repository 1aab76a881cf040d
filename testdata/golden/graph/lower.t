  $ . "$TESTDATA/golden/graphs.sh"

Each instruction names its node and op.

  $ tfprep lower graph.pbtxt --feed x --batch 2 --fetch dense/BiasAdd --to hlo

The pipeline and one process write the same bytes, in either form.

  $ for file in model.hlo model.pb; do
  >   tfprep feed graph.pbtxt -c config.pbtxt | tfprep prune | tfprep shard | tfprep lower |
  >     tfprep hlo verify -o piped.$file
  >   tfprep lower graph.pbtxt -c config.pbtxt -o $file; cmp piped.$file $file; done

One run lists a misspelt fetch, a contradicted feed, an unfed placeholder and each blocking op.

  $ { cat graph.pbtxt; node a Custom '' x; node b Custom '' a; node c MatrixLogarithm '' x
  >   node y Add '' b c; } > g.pbtxt
  $ tfprep lower g.pbtxt --feed 'x=[2,5]' --fetch loss --fetch y --fetch dense/Rlu -o out.hlo
  $ ls out.hlo

A contradiction is still refused after its node has been pruned.

  $ tfprep prepare graph.pbtxt --feed 'x=[2,5]' --fetch dense/Relu 2>/dev/null | tfprep lower

A cycle is shown. An unknown op that no fetch needs is no error.

  $ { node a Neg '' c; node b Neg '' a; node c Neg '' b; } | tfprep lower --fetch b
  $ tfprep validate config.pbtxt --graph g.pbtxt

Fetches are checked too.

  $ tfprep lower graph.pbtxt --feed x --batch 2 --fetch dense/Relu:1 --fetch 'dense/Relu=s32[2,4]'
