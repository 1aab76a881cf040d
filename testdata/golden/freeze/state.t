  $ . "$TESTDATA/golden/freeze/helpers.sh"

--keep-state keeps the counter, and freezes the scale that is only read.

  $ tfprep lower module --signature step --feed 'x=[1,2]' --keep-state --variables-out kept -o m.pb
  $ tfprep hlo signature m.pb | sed 's/ [^ ]*:/:/'
  parameter 0: f32[1,2]{1,0}
  parameter 1: s32[]
  result: (f32[], s32[])
  $ tfprep hlo run m.pb ones.npy kept/*.npy -o out; values f4 out.0.npy; values d4 out.1.npy
  10
  6

A signature that writes nothing has no state.

  $ tfprep lower module --batch 1 --keep-state -o a.pb; tfprep lower module --batch 1 -o b.pb; cmp a.pb b.pb

It works for a reference variable in a checkpoint's graph, and through a pipeline.

  $ tfprep freeze checkpoint/model.meta --fetch bumped --fetch y --batch 1 --keep-state --variables-out first |
  >   tfprep prepare | tfprep lower -o m.pb
  $ tfprep hlo run m.pb ones.npy first/first.npy -o out; values f4 out.0.npy out.2.npy
  1.5
  1.5

Weights that no graph or module can hold are refused before the checkpoint is so much as opened.

  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ { for v in a b; do
  >     ATTRS='attr { key: "shape" value { shape { dim { size: 300000000 } } } }' node $v VariableV2 '' | sed s/'"T"'/'"dtype"'/
  >   done; node y AddV2 '' a b; } > vast.pbtxt
  $ refused vast.pbtxt --fetch y --checkpoint absent -o m.hlo
  error: the weights take 2400000000 bytes, past the limit of 2 GiB for a graph or a module
  hint: to leave a checkpoint's weights out, pass --keep-variables all --variables-out DIR
  $ tfprep freeze vast.pbtxt --fetch y --checkpoint absent 2>&1 | grep -c 'the weights take'
  1
  $ tfprep lower vast.pbtxt --fetch y --keep-variables all | tfprep hlo signature | tail -1
  result: (f32[300000000]{0})
