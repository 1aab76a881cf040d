Every later release must open these streams whole. Never write them anew: add others beside them.

  $ . "$TESTDATA/golden/graphs.sh"
  $ cp "$TESTDATA"/streams/format1.* .; cksum format1.*
  2167577815 553 format1.pb
  153425165 2168 format1.pbtxt

Each has the whole header, and the graph.

  $ tfprep convert format1.pb --to pbtxt > from_binary; grep '^#|' from_binary
  #| config { feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 4 } } } fetch { id { node_name: "dense/Softmax" } } }
  #| remapping { tensor: "x:0" placeholder: "aot_feed_0/x" type: DT_FLOAT shape { dim { size: -1 } dim { size: 4 } } }
  #| sharded: true
  $ tfprep convert format1.pbtxt --to pbtxt | cmp - from_binary
  $ outline < format1.pb
  dense/kernel Const
  dense/bias Const
  dense/MatMul MatMul aot_feed_0/x dense/kernel
  dense/BiasAdd BiasAdd dense/MatMul dense/bias
  dense/Relu Relu dense/BiasAdd
  dense/Softmax Softmax dense/Relu
  aot_feed_0/x Placeholder

Each lowers with no other Config, to what the graph that it was made from does.

  $ tfprep lower graph.pbtxt -c config.pbtxt -o direct.pb
  $ for stream in format1.*; do tfprep lower $stream | cmp - direct.pb; done
