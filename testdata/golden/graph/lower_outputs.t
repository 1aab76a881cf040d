  $ cp "$TESTDATA"/demo/*.pbtxt .
  $ cat > named.pbtxt <<'END'
  > feed { id { node_name: "x" } name: "image" shape { dim { size: 2 } dim { size: 4 } } }
  > fetch { id { node_name: "dense/Softmax" } name: "scores" }
  > fetch { id { node_name: "dense/Relu" } }
  > fetch { id { node_name: "dense/Softmax" } }
  > variable { node_name: "fixed" type: DT_HALF shape { dim { size: 5 } } readonly: true }
  > variable { node_name: "steps" name: "count" type: DT_INT64 }
  > END

The signature follows the calling convention, and is the same from a prepared graph.

  $ tfprep lower graph.pbtxt -c named.pbtxt -o m.pb --signature-out m.json \
  >   --prepared-out g.pb --config-out g.pbtxt; cat m.json
  {
    "parameters": [
      {"index": 0, "kind": "feed", "name": "image", "tensor": "x:0", "shape": "f32[2,4]{1,0}", "type": "f32", "dimensions": [2, 4], "byte_size": 32},
      {"index": 1, "kind": "variable", "name": "", "tensor": "fixed", "readonly": true, "shape": "f16[5]{0}", "type": "f16", "dimensions": [5], "byte_size": 10},
      {"index": 2, "kind": "variable", "name": "count", "tensor": "steps", "readonly": false, "shape": "s64[]", "type": "s64", "dimensions": [], "byte_size": 8}
    ],
    "results": [
      {"index": 0, "kind": "fetch", "name": "scores", "tensor": "dense/Softmax:0", "shape": "f32[2,3]{1,0}", "type": "f32", "dimensions": [2, 3], "byte_size": 24},
      {"index": 1, "kind": "fetch", "name": "", "tensor": "dense/Relu:0", "shape": "f32[2,3]{1,0}", "type": "f32", "dimensions": [2, 3], "byte_size": 24},
      {"index": 2, "kind": "fetch", "name": "", "tensor": "dense/Softmax:0", "shape": "f32[2,3]{1,0}", "type": "f32", "dimensions": [2, 3], "byte_size": 24},
      {"index": 3, "kind": "variable", "name": "count", "tensor": "steps", "readonly": false, "shape": "s64[]", "type": "s64", "dimensions": [], "byte_size": 8}
    ]
  }
  $ tfprep lower g.pb -c g.pbtxt -o /dev/null --signature-out - | cmp - m.json
  $ tfprep prepare graph.pbtxt -c named.pbtxt -o prepared.pb; cmp g.pb prepared.pb

tfcompile's spellings.

  $ tfprep lower --graph=graph.pbtxt --config=named.pbtxt --out_session_module=s.pb --dump_fetch_nodes=false
  $ tfprep lower graph.pbtxt -c named.pbtxt --wrap snapshot | cmp - s.pb
  $ tfprep lower --graph=graph.pbtxt --config=named.pbtxt --out_session_module= | cmp - m.pb
  $ tfprep lower --config=named.pbtxt --dump_fetch_nodes
  dense/Relu,dense/Softmax (no-eol)
  $ tfprep lower graph.pbtxt --fetch loss --dump_fetch_nodes=true
  loss (no-eol)
  $ tfprep lower graph.pbtxt --graph=g.pb -c named.pbtxt
  tfprep: error: the graph is given twice: drop --graph
    hint: see tfprep lower --help
  [2]
