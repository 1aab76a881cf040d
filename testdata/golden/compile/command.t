  $ . "$TESTDIR/helpers.sh"

The demo's model gives the evaluator's scores.

  $ demo -o classifier && strict_cc main.c classifier.c -o scores -lm && ./scores
  0.0708 0.2235 0.7058
  0.0961 0.2613 0.6426
  $ tfprep lower graph.pbtxt -c config.pbtxt | tfprep hlo run - x.npy
  f32[2,3] { { 0.0707595, 0.223472163, 0.705768287 }, { 0.0961152464, 0.261268348, 0.642616391 } }

The same input gives the same bytes, wherever they go, and a suffix on the prefix is dropped.

  $ mkdir elsewhere; demo -o elsewhere/classifier.c
  $ cmp classifier.c elsewhere/classifier.c; cmp classifier.h elsewhere/classifier.h

Each function names its nodes.

  $ grep -c '^//   "dense/MatMul"$' classifier.c
  1

A depfile names the inputs, and --if-changed leaves equal files alone.

  $ touch -d 2001-01-01 classifier.[ch]; demo -o classifier --if-changed --depfile classifier.d
  $ cat classifier.d; find classifier.[ch] -newermt 2002-01-01
  classifier.c: config.pbtxt graph.pbtxt
  $ demo -o classifier -v 2>&1 | awk '{ print $2 }' | uniq | tail -3
  optimize
  fuse
  emit

The final module is valid HLO that gives the same answer, and its proto has the memory plan.

  $ demo -o classifier --hlo-out final.hlo; grep -c 'is_scheduled=true' final.hlo
  1
  $ tfprep hlo run final.hlo x.npy
  f32[2,3] { { 0.0707595, 0.223472163, 0.705768287 }, { 0.0961152464, 0.261268348, 0.642616391 } }
  $ demo -o classifier --hlo-out final.mlir; grep -c stablehlo.dot_general final.mlir
  1
  $ demo -o classifier --hlo-out final.pbtxt; tfprep hlo verify final.pbtxt -o /dev/null
  $ sed -n '/^  buffer_allocations/,/^  }/p' final.pbtxt | grep -E '^    (size|is_|maybe_)' | xargs
  size: 32 is_entry_computation_parameter: true size: 24 maybe_live_out: true size: 48 is_constant: true size: 128 size: 12 is_constant: true

A name is made of the prefix, or must be one.

  $ demo -o 3d-model.v2; grep '^void.*_run' 3d-model.v2.h
  void n3d_model_v2_run(void *workspace, const float *x, float *dense_softmax);
  $ demo -o m --name 3d
  tfprep: error: --name takes a C identifier, not "3d"
    hint: see tfprep compile --help
  [2]
  $ demo -o 'a"b'
  tfprep: error: -o takes a name that C can include, with no quote, backslash, control character or "??", not "a\"b"
    hint: see tfprep compile --help
  [2]
  $ demo -o elsewhere/
  tfprep: error: -o takes the start of the files' names, as in "out/model", not "elsewhere/"
    hint: see tfprep compile --help
  [2]
  $ demo
  tfprep: error: the code goes to files: name them with -o PREFIX
    hint: see tfprep compile --help
  [2]
  $ demo -o m --threads 0
  tfprep: error: --threads takes a whole number from 1 to 256, not "0"
    hint: see tfprep compile --help
  [2]

All that cannot be compiled is refused in one run, and nothing is written.

  $ cat > refused.hlo <<'END'
  > HloModule refused
  > ENTRY e {
  >   x = f32[2] parameter(0)
  >   a = f32[2] custom-call(x), custom_call_target="first"
  >   ROOT b = f32[2] custom-call(a), custom_call_target="second"
  > }
  > END
  $ tfprep hlo compile refused.hlo -o refused 2>&1 | grep error; ls refused.*
  refused.hlo:4:3: error: cannot compile the custom-call "a": it calls code outside the module
  refused.hlo:5:8: error: cannot compile the custom-call "b": it calls code outside the module
  refused.hlo

It keeps the state unasked, so that is all that --variables-out needs.

  $ tfprep compile "$TESTDATA/saved/module" --signature step --feed 'x=f32[1,2]' -o step --variables-out kept; ls kept
  count.npy
