  $ . "$TESTDATA/golden/graphs.sh"
  $ { node x Placeholder ''; ATTRS='attr { key: "num" value { i: 11 } }' node parts Unpack '' x
  >   node sum Add '' parts:10 parts:2 ^parts; node y Add '' sum parts; } > g.pbtxt

Placeholders come in the order of their tensors' names. Control inputs and other ports stay.

  $ tfprep feed g.pbtxt --feed 'parts:2=[3]' --feed 'parts:10=[3]' --fetch y --remapping-out map.json | outline
  $ cat map.json

The Config that fits the output names the placeholders, also where a fed tensor is fetched.

  $ tfprep prepare graph.pbtxt --feed x --batch 7 --fetch x -o g.pb --config-out g.config
  $ tr -s ' \n' ' ' < g.config; echo

Either Config may be given again, and nothing changes.

  $ tfprep feed graph.pbtxt -c config.pbtxt -o once.pb --config-out once.pbtxt
  $ tfprep feed once.pb -c config.pbtxt -o twice.pb; cmp once.pb twice.pb
  $ tfprep feed once.pb -c once.pbtxt -o twice.pb; cmp once.pb twice.pb

A contradiction is a warning here.

  $ tfprep feed graph.pbtxt --feed 'x=f64[2,4]' --fetch loss -o out.pb

A custom op needs a type or its signature.

  $ { node c Custom ''; node y Neg '' c; } > custom.pbtxt
  $ tfprep feed custom.pbtxt --feed 'c=[2]' --fetch y -o none.pb
  $ ls none.pb
  $ echo 'op { name: "Custom" output_arg { name: "o" type: DT_HALF } }' > ops.pbtxt
  $ tfprep prepare custom.pbtxt --feed 'c=[2]' --fetch y --op-defs ops.pbtxt --to pbtxt | grep '^ *type: DT_HALF'
  $ tfprep prepare custom.pbtxt --feed 'c=f32[2]' --fetch y | outline

A feed whose shape is given nowhere:

  $ tfprep feed g.pbtxt --feed x --fetch y
