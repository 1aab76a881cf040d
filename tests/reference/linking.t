The code of docs/tfcompile.md, run as it stands.

  $ . "$TESTDATA/golden/install/helpers.sh"
  $ quietly() { "$@" 2> log || cat log; }
  $ python() { "$TF_PYTHON" "$@"; }
  $ for file in compile.py main.cc run.py; do doc_block tfcompile.md $file > $file; done
  $ quietly python "$TESTDIR/make_model.py" > expected
  $ agrees() { paste - expected | awk '{ print (NF == 2 && ($1 - $2) ^ 2 < 1e-11) ? "same" : $0 }' | xargs; }

JAX's XLA loads, compiles and runs the module.

  $ eval "$(doc_block tfcompile.md lower)"; quietly "$JAX_PYTHON" run.py | agrees
  same same same

tfcompile takes the prepared graph, and gives it the same accessors as the graph it came from.

  $ eval "$(doc_block tfcompile.md prepare)"
  $ tfprep freeze model --batch 1 -o frozen.pb --config-out frozen.config.pbtxt
  $ sed 's/"graph\./"frozen./g; s/"model/"frozen/g' compile.py | cat compile.py - | quietly python -
  $ accessors() { grep -oE '\b(set_)?(arg|result)_[a-z_]+\(' "$1" | sort -u; }
  $ diff <(accessors model.h) <(accessors frozen.h); accessors model.h | grep -cE 'arg_image\(|result_scores\('
  2

The linked program gives TensorFlow's answer.

  $ eval "$(doc_block tfcompile.md link)"; ./classify | agrees
  same same same
