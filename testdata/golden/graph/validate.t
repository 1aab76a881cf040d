  $ . "$TESTDATA/golden/graphs.sh"

A sound Config passes in silence.

  $ tfprep validate config.pbtxt

Every fault is listed in one run.

  $ cat > bad.pbtxt <<'END'
  > feed { id { node_name: "" } }
  > feed { id { node_name: "a" output_index: -1 } name: "in" }
  > feed { id { node_name: "b" } shape { dim { size: -1 } dim { size: -1 } } name: "in" }
  > feed { id { node_name: "b" } name: "in_data" }
  > feed { id { node_name: "c" } shape { dim { size: 4294967296 } dim { size: 4294967296 } } }
  > END
  $ tfprep validate bad.pbtxt

--batch settles a leading dimension.

  $ sed 's/size: 2/size: -1/' config.pbtxt | tfprep validate --batch 8

A binary Config's faults have an offset and a path.

  $ sed 's/size: 2/size: -1/' config.pbtxt | tfprep convert -o config.pb
  $ tfprep validate config.pb

Against its graph: a slip, a tensor for a node, and a type and a shape that the graph contradicts.

  $ cat > bad.pbtxt <<'END'
  > feed { id { node_name: "x" } shape { dim { size: 2 } dim { size: 5 } } type: DT_INT32 }
  > feed { id { node_name: "labels:0" } }
  > feed { id { node_name: "dense/Relu" output_index: 1 } }
  > fetch { id { node_name: "dense/Softmx" } }
  > END
  $ tfprep validate bad.pbtxt --graph graph.pbtxt
