  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ { node x Placeholder ''; node keep_prob Placeholder ''; node y Mul '' x keep_prob
  >   node flag Placeholder '' | sed s/DT_FLOAT/DT_BOOL/; node small Placeholder '' | sed s/DT_FLOAT/DT_INT8/; } > g.pbtxt

A pinned scalar needs no feed, and takes the place of one.

  $ lowered --feed 'x=[]' --feed 'flag=[]' --fetch y --fetch flag --constant keep_prob=0.5 --constant flag=true < g.pbtxt
  HloModule model
  ENTRY %main.6 (x.1: f32[]) -> (f32[], pred[]) {
    %x.1 = f32[] parameter(0)
    %constant.2 = f32[] constant(0.5)
    %multiply.3 = f32[] multiply(%x.1, %constant.2)
    %constant.4 = pred[] constant(true)
    ROOT %tuple.5 = (f32[], pred[]) tuple(%multiply.3, %constant.4)
  }
  $ tfprep feed g.pbtxt --feed 'x=[]' --fetch y --constant keep_prob=1 | tfprep prune | outline
  keep_prob Const
  y Mul aot_feed_0/x keep_prob
  aot_feed_0/x Placeholder

  $ tfprep lower g.pbtxt --fetch y --constant small=128 --constant flag=2 --constant keep_prb=1
  tfprep: error: "small" cannot be pinned: "128" is not a value of its type, s8
  tfprep: error: "flag" cannot be pinned: "2" is not a value of its type, pred
  tfprep: error: no node is named "keep_prb"
    hint: did you mean "keep_prob"?
  [1]
  $ tfprep lower graph.pbtxt --fetch loss --constant labels=0
  tfprep: error: "labels" cannot be pinned: it has the shape [?,3], and the value has []
  [1]

The feed that gives way need have no shape, and a tensor can be pinned after the feed stage.

  $ tfprep lower g.pbtxt --feed 'x=[]' --feed keep_prob --fetch y --constant keep_prob=2 | tfprep hlo signature
  parameter 0 x.1: f32[]
  result: (f32[])
  $ tfprep feed g.pbtxt --feed 'x=[]' --feed 'keep_prob=[]' --fetch keep_prob | lowered --constant keep_prob=2 | grep -o 'constant(.*'
  constant(2)

An array is written as nested lists, or is a .npy file, whose 64-bit elements are converted.

  $ . "$TESTDATA/golden/freeze/helpers.sh"
  $ pinned() { lowered g.pbtxt --fetch "${1%%=*}" --constant "$1" | grep -o '[a-z0-9]*\[[0-9,]*\] constant(.*'; }
  $ pinned 'x=[[1, 2.5], [-3, inf]]'; pinned 'flag=[true,false]'; pinned 'small=[[],[]]'
  f32[2,2] constant({ { 1, 2.5 }, { -3, inf } })
  pred[2] constant({1, 0})
  s8[2,0] constant({ {}, {} })
  $ mkdir lr=0.1; npy lr=0.1/w.npy f4 1,2 '\0\0\0200\077\0\0\0\0100'; npy wide.npy i8 2, '\05\0\0\0\0\0\0\0\0\01\0\0\0\0\0\0'
  $ pinned x=lr=0.1/w.npy; pinned x=wide.npy; pinned small=two.npy
  f32[1,2] constant({ { 1, 2 } })
  f32[2] constant({5, 256})
  s8[] constant(2)
  $ tfprep lower g.pbtxt --fetch x --constant x=ones.npy -o m.pb --depfile m.d; cat m.d
  m.pb: g.pbtxt ones.npy
  $ for pin in 'x=[[1],[2,3]]' 'x=[[1],2]' 'x=[1' 'x=[1]]' 'x=[1,,2]' 'small=[1,300]' small=wide.npy small=ones.npy x=none.npy; do
  >   refused g.pbtxt --fetch x --constant "$pin"
  > done
  error: "x" cannot be pinned: "[[1],[2,3]]" is not an array with even rows, such as [[1,2],[3,4]]
  error: "x" cannot be pinned: "[[1],2]" is not an array with even rows, such as [[1,2],[3,4]]
  error: "x" cannot be pinned: "[1" is not an array with even rows, such as [[1,2],[3,4]]
  error: "x" cannot be pinned: "[1]]" is not an array with even rows, such as [[1,2],[3,4]]
  error: "x" cannot be pinned: "[1,,2]" is not an array with even rows, such as [[1,2],[3,4]]
  error: "small" cannot be pinned: "300" is not a value of its type, s8
  error: "small" cannot be pinned: the s64 values of "wide.npy" do not fit its type, s8
  error: "small" cannot be pinned: the f32 values of "ones.npy" do not fit its type, s8
  error: cannot read it: No such file or directory
  $ refused graph.pbtxt --fetch labels --constant 'labels=[[1,2]]'
  error: "labels" cannot be pinned: it has the shape [?,3], and the value has [1,2]

One output of several can be pinned, while another is fed.

  $ { node file Placeholder '' | sed s/DT_FLOAT/DT_STRING/; echo 'node { name: "wav" op: "DecodeWav" input: "file" }'
  >   node y Neg '' wav:1 | sed s/DT_FLOAT/DT_INT32/; } > wav.pbtxt
  $ tfprep lower wav.pbtxt --feed 'wav=[1,2]' --constant wav:1=16000 --fetch y --fetch wav:1 --fetch wav -o wav.pb
  $ tfprep hlo run wav.pb ones.npy -o wav; values d4 wav.[01].npy; values f4 wav.2.npy
  -16000
  16000
  1 1

-v prints a line for each stage.

  $ tfprep prepare -v graph.pbtxt -c config.pbtxt -o out.pb 2>&1 | sed 's/ *[0-9.]* ms$//'
  tfprep: read           0 nodes in         9 out         1663 bytes
  tfprep: feed           9 nodes in        10 out          627 bytes
  tfprep: prune         10 nodes in         7 out          447 bytes
  tfprep: shard          7 nodes in         7 out          447 bytes
  tfprep: encode         7 nodes in         7 out          461 bytes
