  $ . "$TESTDATA/golden/graphs.sh"
  $ { node x Placeholder ''; ATTRS='attr { key: "num" value { i: 11 } }' node parts Unpack '' x
  >   node sum Add '' parts:10 parts:2 ^parts; node y Add '' sum parts; } > g.pbtxt

Placeholders come in the order of their tensors' names. Control inputs and other ports stay.

  $ tfprep feed g.pbtxt --feed 'parts:2=[3]' --feed 'parts:10=[3]' --fetch y --remapping-out map.json | outline
  x Placeholder
  parts Unpack x
  sum Add aot_feed_10/parts aot_feed_2/parts ^parts
  y Add sum parts
  aot_feed_10/parts Placeholder
  aot_feed_2/parts Placeholder
  $ cat map.json
  {
    "parts:2": "aot_feed_2/parts",
    "parts:10": "aot_feed_10/parts"
  }

The Config that fits the output names the placeholders, also where a fed tensor is fetched.

  $ tfprep prepare graph.pbtxt --feed x --batch 7 --fetch x -o g.pb --config-out g.config
  $ tr -s ' \n' ' ' < g.config; echo
  feed { id { node_name: "aot_feed_0/x" } shape { dim { size: 7 } dim { size: 4 } } } fetch { id { node_name: "aot_feed_0/x" } } 

Either Config may be given again, and nothing changes.

  $ tfprep feed graph.pbtxt -c config.pbtxt -o once.pb --config-out once.pbtxt
  $ tfprep feed once.pb -c config.pbtxt -o twice.pb; cmp once.pb twice.pb
  $ tfprep feed once.pb -c once.pbtxt -o twice.pb; cmp once.pb twice.pb

A contradiction is a warning here.

  $ tfprep feed graph.pbtxt --feed 'x=f64[2,4]' --fetch loss -o out.pb
  tfprep: warning: feed "x:0" is given as DT_DOUBLE, but in the graph it is DT_FLOAT

A custom op needs a type or its signature.

  $ { node c Custom ''; node y Neg '' c; } > custom.pbtxt
  $ tfprep feed custom.pbtxt --feed 'c=[2]' --fetch y -o none.pb
  tfprep: error: feed "c:0" has no type: its op "Custom" is unknown
    hint: give the feed a type, such as --feed 'NAME=f32[1,28]', or pass --op-defs FILE
  [1]
  $ ls none.pb
  ls: cannot access 'none.pb': No such file or directory
  [2]
  $ echo 'op { name: "Custom" output_arg { name: "o" type: DT_HALF } }' > ops.pbtxt
  $ tfprep prepare custom.pbtxt --feed 'c=[2]' --fetch y --op-defs ops.pbtxt --to pbtxt | grep '^ *type: DT_HALF'
        type: DT_HALF
  $ tfprep prepare custom.pbtxt --feed 'c=f32[2]' --fetch y | outline
  y Neg aot_feed_0/c
  aot_feed_0/c Placeholder

A feed whose shape is given nowhere:

  $ tfprep feed g.pbtxt --feed x --fetch y
  tfprep: error: the graph gives no shape for feed "x:0"
    hint: give one, as in --feed 'x:0=[1,28,28]'
  [1]

Each output of a wide node has its own type and shape.

  $ {
  >   printf 'node { name: "wide" op: "IdentityN" attr { key: "T" value { list { '
  >   for i in $(seq 100); do printf 'type: [DT_FLOAT, DT_INT32] '; done
  >   printf '} } } attr { key: "_output_shapes" value { list { '
  >   printf 'shape { dim { size: %d } } ' $(seq 200)
  >   printf '} } } }\n'; node y AddN '' wide:198 wide:7 wide:199
  > } > wide.pbtxt
  $ tfprep feed wide.pbtxt --feed wide:198 --feed wide:199 --fetch y --to pbtxt | grep -E '^#. remap|input:'
  #| remapping { tensor: "wide:198" placeholder: "aot_feed_198/wide" type: DT_FLOAT shape { dim { size: 199 } } }
  #| remapping { tensor: "wide:199" placeholder: "aot_feed_199/wide" type: DT_INT32 shape { dim { size: 200 } } }
    input: "aot_feed_198/wide"
    input: "wide:7"
    input: "aot_feed_199/wide"
  $ tfprep feed wide.pbtxt --feed 'wide:200=[]' --fetch y
  tfprep: error: feed "wide:200" does not exist: its node has 200 outputs
  [1]
