  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ int_node() { node "$1" "$2" '' "${@:3}" | sed s/DT_FLOAT/DT_INT32/; }
  $ int() { echo "node { name: '$1' op: 'Const' attr { key: 'dtype' value { type: DT_INT32 } }
  >   attr { key: 'value' value { tensor { dtype: DT_INT32 tensor_shape { ${3-} } int_val: $2 } } } }"; }
  $ { int_node n Placeholder; int zero 0; int one 1; echo 'node { name: "y" op: "Range" input: ["zero", "n", "one"] }'; } > range.pbtxt
  $ result() { grep -oP '^ENTRY .* -> \K.*(?= \{)'; }

A size needs a bound. Only the result is dynamic.

  $ refused --feed 'n=[]' --fetch y < range.pbtxt
  error: cannot lower node "y" (Range): input "limit" sets a size, but no bound is known for tensor "n:0": it depends on feed "n:0"
  hint: if it is never more than some N, pass --bound "n:0"=N
  $ lowered --feed 'n=[]' --fetch y --bound n=5 < range.pbtxt > module.hlo; result < module.hlo
  (s32[<=5])
  $ grep '<=' module.hlo | grep -oP ' \K[a-z-]+(?=\(%)'
  set-dimension-size
  tuple

Past its bound, a tensor is taken to be that.

  $ npy() { echo "ENTRY e { ROOT c = s32[] constant($1) }" > n.hlo; tfprep hlo run n.hlo -o in; ls in*.npy; }
  $ for n in 0 3 9; do tfprep hlo run module.pb "$(npy $n)"; done
  s32[0] {}
  s32[3] {0, 1, 2}
  s32[5] {0, 1, 2, 3, 4}

The promise lasts through the stages, whichever is given it.

  $ for stage in feed prune prepare; do
  >   tfprep $stage range.pbtxt --feed 'n=[]' --fetch y --bound n:0=7 | lowered | result
  >   tfprep $stage range.pbtxt --feed 'n=[]' --fetch y | lowered --bound n=7 | result; done | uniq
  (s32[<=7])

Each fed output of a node keeps its own bound.

  $ { int_node m Placeholder; int zero 0; int one 1
  >   echo 'node { name: "n" op: "IdentityN" input: ["m", "m"] attr { key: "T" value { list { type: [DT_INT32, DT_INT32] } } } }
  >     node { name: "y" op: "Range" input: ["zero", "n", "one"] } node { name: "z" op: "Range" input: ["zero", "n:1", "one"] }'
  > } | lowered --feed 'n:0=[]' --feed 'n:1=[]' --fetch y --fetch z --bound n:0=3 --bound n:1=8 | result
  (s32[<=3], s32[<=8])

The tensor that is named is the one size, and not a shape that holds others too.

  $ { int_node n Placeholder; int wide 300; ATTRS='attr { key: "N" value { i: 2 } }' int_node shape Pack n wide
  >   int_node y Fill shape wide; } > fill.pbtxt
  $ refused --feed 'n=[]' --fetch y < fill.pbtxt | tail -1
  hint: if it is never more than some N, pass --bound "n:0"=N
  $ refused --feed 'n=[]' --fetch y --bound shape=4 < fill.pbtxt
  error: cannot lower node "shape" (Pack): it has been given the bound 4, but holds 300

Inside a function, it goes by the function's name too.

  $ { node x Placeholder ''; node y f '' x
  >   { echo 'node { name: "n" op: "Cast" input: "x" attr { key: "SrcT" value { type: DT_FLOAT } } attr { key: "DstT" value { type: DT_INT32 } } }'
  >     ATTRS='attr { key: "N" value { i: 1 } }' int_node shape Pack n:y:0; node z Fill '' shape:output:0 x; } |
  >   function_def f z:output:0 | library; } > inner.pbtxt
  $ refused --feed 'x=[]' --fetch y < inner.pbtxt | sed -n 2p
  hint: if it is never more than some N, pass --bound "n:0@f"=N
  $ lowered --feed 'x=[]' --fetch y --bound n:0@f=6 < inner.pbtxt | result
  (f32[<=6])

Mistakes.

  $ for bound in n n=-1 m=1 n:3=1 x=1 n@g=1; do
  >   { cat range.pbtxt; node x Placeholder ''; } | refused --feed 'n=[]' --fetch y --bound "$bound" | head -1; done
  error: --bound takes TENSOR=N, for an N from 0 to 2147483647, not "n"
  error: --bound takes TENSOR=N, for an N from 0 to 2147483647, not "n=-1"
  error: no node is named "m"
  error: "n:3" cannot be given a bound: its node has no such output
  error: "x" cannot be given a bound: it is f32, and not an integer
  error: the graph's library has no function "g"
