  $ . "$TESTDIR/helpers.sh"

The demo's model gives the evaluator's scores.

  $ demo -o classifier && strict_cc main.c classifier.c -o scores -lm && ./scores
  $ tfprep lower graph.pbtxt -c config.pbtxt | tfprep hlo run - x.npy

The same input gives the same bytes, wherever they go, and a suffix on the prefix is dropped.

  $ mkdir elsewhere; demo -o elsewhere/classifier.c
  $ cmp classifier.c elsewhere/classifier.c; cmp classifier.h elsewhere/classifier.h

Each function names its nodes.

  $ grep -c '^//   "dense/MatMul"$' classifier.c

A depfile names the inputs, and --if-changed leaves equal files alone.

  $ touch -d 2001-01-01 classifier.[ch]; demo -o classifier --if-changed --depfile classifier.d
  $ cat classifier.d; find classifier.[ch] -newermt 2002-01-01
  $ demo -o classifier -v 2>&1 | awk '{ print $2 }' | uniq | tail -3

The final module is valid HLO that gives the same answer, and its proto has the memory plan.

  $ demo -o classifier --hlo-out final.hlo; grep -c 'is_scheduled=true' final.hlo
  $ tfprep hlo run final.hlo x.npy
  $ demo -o classifier --hlo-out final.pbtxt; tfprep hlo verify final.pbtxt -o /dev/null
  $ sed -n '/^  buffer_allocations/,/^  }/p' final.pbtxt | grep -E '^    (size|is_|maybe_)' | xargs

A name is made of the prefix, or must be one.

  $ demo -o 3d-model.v2; grep '^void.*_run' 3d-model.v2.h
  $ demo -o m --name 3d
  $ demo -o 'a"b'
  $ demo -o elsewhere/
  $ demo
  $ demo -o m --threads 0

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
