  $ . "$TESTDATA/golden/lower/helpers.sh"
  $ input() { ATTRS="attr { key: 'shape' value { shape { $(printf 'dim { size: %s } ' "${@:2}") } } }" node "$1" Placeholder ''; }
  $ { input b -1 2; input unused -1; input a 2; input wide -1 -1; node bare Placeholder ''
  >   input text -1 | sed s/DT_FLOAT/DT_STRING/; node word Placeholder '' | sed s/DT_FLOAT/DT_STRING/
  >   node y AddV2 '' a b; node all AddN '' y wide bare | sed 's/attr/attr { key: "N" value { i: 3 } } attr/'; } > g.pbtxt

With no --feed, the placeholders that the fetches need are fed, in the graph's order.

  $ tfprep lower g.pbtxt --batch 3 --fetch y | tfprep hlo signature
  parameter 0 b.1: f32[3,2]{1,0}
  parameter 1 a.2: f32[2]{0}
  result: (f32[3,2]{1,0})
  $ tfprep lower g.pbtxt --fetch a | tfprep hlo signature
  parameter 0 a.1: f32[2]{0}
  result: (f32[2]{0})
  $ tfprep lower g.pbtxt --batch 3 --fetch y --constant 'a=[1,2]' | tfprep hlo signature
  parameter 0 b.1: f32[3,2]{1,0}
  result: (f32[3,2]{1,0})

The graph stages can do without feeds, so they take a batch size as the sign.

  $ tfprep prepare g.pbtxt --batch 3 --fetch y | outline
  y AddV2 aot_feed_0/a aot_feed_0/b
  aot_feed_0/a Placeholder
  aot_feed_0/b Placeholder
  $ tfprep prepare g.pbtxt --fetch y | outline
  b Placeholder
  a Placeholder
  y AddV2 a b

Hints speak in flags to someone who used flags, and of the Config to someone who wrote one.

  $ refused g.pbtxt --fetch all
  error: a fetch needs placeholder "b", but it is not fed
  hint: pass --batch N
  error: a fetch needs placeholder "wide", but it is not fed
  hint: pass --feed 'wide=[?,?]', with the sizes filled in
  error: a fetch needs placeholder "bare", but it is not fed
  hint: pass it with its shape, as in --feed 'bare=[1,28,28]'
  $ refused g.pbtxt --feed 'b=[1,2]' --fetch y
  error: a fetch needs placeholder "a", but it is not fed
  hint: pass --feed 'a=[2]'
  $ refused g.pbtxt --feed b --feed wide --feed a --fetch y
  error: dimension 0 of feed "b:0" is -1, but compiling needs every size
  hint: pass --batch N
  error: dimension 0 of feed "wide:0" is -1, but compiling needs every size
  hint: pass --feed 'wide:0=[?,?]', with the sizes filled in
  error: dimension 1 of feed "wide:0" is -1, but compiling needs every size
  hint: pass --feed 'wide:0=[?,?]', with the sizes filled in
  $ refused g.pbtxt --feed a
  error: the Config has no fetch, so there is nothing to compute
  hint: pass --fetch NAME
  $ echo 'fetch { id { node_name: "y" } }' > c.pbtxt; refused g.pbtxt -c c.pbtxt
  error: a fetch needs placeholder "a", but it is not fed
  hint: add to the Config: feed { id { node_name: "a" } shape { dim { size: 2 } } }
  error: a fetch needs placeholder "b", but it is not fed
  hint: add to the Config: feed { id { node_name: "b" } shape { dim { size: -1 } dim { size: 2 } } }
  hint: put a size in place of each -1

No shape would help a string.

  $ refused g.pbtxt --batch 1 --fetch text | grep hint
  hint: HLO cannot hold a string: to lower the graph, feed a tensor further on
  $ refused g.pbtxt --feed text --feed word --fetch a --feed a | grep hint
  hint: HLO cannot hold a string: to lower the graph, feed a tensor further on
  hint: HLO cannot hold a string: to lower the graph, feed a tensor further on

A long list is cut short, except for programs.

  $ { echo 'meta_graphs { graph_def {'; input a 2; echo '}'
  >   for i in $(seq 10 49); do echo "signature_def { key: 'k$i' value {} }"; done; echo '}'; } > many.pbtxt
  $ refused many.pbtxt | tail -n +13
  hint: there is --signature "k21"
  hint: and 28 more, which --diagnostics json lists
  $ tfprep lower many.pbtxt --diagnostics json 2>&1 | grep -o 'there is' | wc -l
  40

So is a list of placeholders that are not fed.

  $ { for i in $(seq 70); do echo "node { name: 'p$i' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }"; done
  >   echo "node { name: 'y' op: 'AddN' input: [$(seq -f "'p%g'" -s, 70)]"
  >   echo "attr { key: 'N' value { i: 70 } } attr { key: 'T' value { type: DT_FLOAT } } }"; } > unfed.pbtxt
  $ tfprep lower unfed.pbtxt --fetch y 2>&1 | sed -n '9p;13,14p;26,$p'
  unfed.pbtxt:3:14: error: a fetch needs placeholder "p3", but it is not fed
  unfed.pbtxt: error: more placeholders are not fed: `tfprep config` drafts a Config that feeds them all
    hint: "p4" is f32[...]
    hint: and 55 more, which --diagnostics json lists
  $ tfprep lower unfed.pbtxt --fetch y --diagnostics json 2>&1 | grep -c 'p70.* is f32'
  1

A suffix that promises something else gets a warning, unless --to says what is meant.

  $ tfprep prune g.pbtxt --fetch a -o graph.mlir
  graph.mlir: warning: this will hold the graph as a binary proto, despite its suffix
  $ tfprep lower g.pbtxt --fetch a -o model.h && tfprep hlo verify model.h
  model.h: warning: this will hold the module as a binary proto, despite its suffix
    hint: `tfprep compile` writes a model as C
  $ tfprep prune g.pbtxt --fetch a -o model.onnx
  model.onnx: warning: this will hold the graph as a binary proto, despite its suffix
  $ tfprep lower g.pbtxt --fetch a -o model.h --to pb; tfprep lower g.pbtxt --fetch a -o model.bin

So does a graph that TensorFlow 2.19 would call too new.

  $ for least in 2129 2130; do
  >   { input a 2; echo "versions { producer: 9999 min_consumer: $least }"; } | tfprep lower --fetch a > /dev/null
  > done
  <stdin>: warning: the graph asks for a newer TensorFlow: its min_consumer is 2130
    hint: its ops are read as in TensorFlow 2.19, whose version is 2129

The module is verified, and a fault is put down to its node: not to the feed or the fetch that
only took the node's sharding, and also inside a function.

  $ twice=$(sharding '\010\003\032\001\002\042\002\000\000')
  $ { input x 4; ATTRS=$twice node c Neg '' x; node d Neg '' c; } > twice.pbtxt
  $ tfprep lower twice.pbtxt --fetch c --fetch d 2>&1 | grep error
  twice.pbtxt:2:14: error: node "c" (Neg) lowers to HLO that XLA would refuse: its sharding names device 0 twice
  $ { input x 4; node y f '' x; ATTRS=$twice node inner Neg '' x | function_def f inner:y:0 | library; } > call.pbtxt
  $ tfprep lower call.pbtxt --fetch y 2>&1 | grep error
  call.pbtxt:6:18: error: node "inner" (Neg) lowers to HLO that XLA would refuse: its sharding names device 0 twice
  $ input x 4 | sed "s/attr/${twice//\\/\\\\} attr/" | refused --fetch x
  error: node "x" (Placeholder) lowers to HLO that XLA would refuse: its sharding names device 0 twice
