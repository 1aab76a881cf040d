  $ . "$TESTDIR/helpers.sh"; install_tfprep; cd "$prefix/share/tfprep/make/example"

Each build shows the commands that ran. It is then repeated, and must do nothing.

  $ build() {
  >   make "$@" > log 2>&1 || cat log; grep -oE '^tfprep (lower|hlo)' log | paste -sd,
  >   make "$@" 2>&1 | sed '/is up to date\|Nothing to be done/d'
  > }

A bad Config fails the build with tfprep's diagnostic, and leaves no output.

  $ edit s/Softmax/Softmx/ classifier.config.pbtxt; make -s 2> log || head -1 log; ls classifier*
  classifier.config.pbtxt:3:25: error: no node is named "dense/Softmx"
  classifier.config.pbtxt
  classifier.pbtxt
  $ edit s/Softmx/Softmax/ classifier.config.pbtxt

Only a change that reaches the module builds what is downstream.

  $ build
  tfprep lower,tfprep hlo
  $ edit s/SquaredDifference/Sub/ classifier.pbtxt; build
  tfprep lower
  $ edit s/0.75/0.85/ classifier.pbtxt; build
  tfprep lower,tfprep hlo
  $ rm classifier.signature.json; build classifier.signature.json; grep -c '"features"' classifier.signature.json
  tfprep lower
  1

So does a change to the flags.

  $ batch() { grep -o '"dimensions": .[0-9]*' classifier.signature.json | uniq; }
  $ sleep 0.05; build "TFPREP_FLAGS=--batch '8'"; batch
  tfprep lower,tfprep hlo
  "dimensions": [8
  $ sleep 0.05; build; batch
  tfprep lower,tfprep hlo
  "dimensions": [1

A graph that has changed its form is found after one failure.

  $ cp classifier.config.pbtxt form.config.pbtxt; cp classifier.pbtxt form.pb; build form.hlo.pb
  tfprep lower
  $ mv form.pb form.pbtxt; make -s form.hlo.pb 2>&1 | head -1; build form.hlo.pb
  form.pb: error: cannot read it: No such file or directory
  tfprep lower

Paths may have spaces. A SavedModel's shards are watched, and may go away.

  $ tfprep convert classifier.pbtxt -o 'my graph.pb'; cp classifier.config.pbtxt 'my graph.config.pbtxt'
  $ build 'my graph.hlo.pb'; cmp 'my graph.hlo.pb' classifier.hlo.pb
  tfprep lower
  $ mkdir models; saved='models/my model'; cp -r "$TESTDATA/saved/session" "$saved"; chmod -R u+w models
  $ build "$saved.hlo.pb"
  tfprep lower
  $ sleep 0.05; touch "$saved"/variables/*-00001-of-00002; build "$saved.hlo.pb"
  tfprep lower
  $ rm -r "$saved"; cp -r "$TESTDATA/saved/module" "$saved"; chmod -R u+w models
  $ build "$saved.hlo.pb"; grep -c looped "$saved.signature.json"
  tfprep lower
  1
